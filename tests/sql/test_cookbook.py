import re

import pytest

import sigmart
from tests.support import ROOT

PAGE = (ROOT / "docs/guides/cookbook.md").read_text()
RECIPES = dict(re.findall(r"^### ([^\n]+)\n.*?```sql\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))


def test_every_query_on_the_page_is_tried():
    assert len(RECIPES) == PAGE.count("```sql") >= 15


@pytest.mark.parametrize("question", RECIPES)
def test_a_recipe_has_an_answer_in_the_sample(sample_home, question):
    assert sigmart.sql(RECIPES[question], home=sample_home).height > 0


def test_two_answers_that_scikit_learn_documents(sample_home):
    takes = sigmart.sql(
        RECIPES["What does a class take, and with which defaults?"], home=sample_home
    )
    assert takes.select("param", "value").row(0) == ("n_clusters", "8")
    seeded = sigmart.sql(
        RECIPES["Which callables fix the random seed by default?"], home=sample_home
    )
    assert ("sklearn.linear_model.Perceptron", "0") in seeded.rows()
