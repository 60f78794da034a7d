"""Reports on staff."""

import io

import pandas
import pandas as pd

TEXT = "team,age,start\na.b,30,2020-01-06\nc,41,2021-03-01\nc,25,2021-04-01\n"


def staff():
    return pd.read_csv(io.StringIO(TEXT))


class Roster:
    def __init__(self, people):
        self.people = people
        self.notes = []

    def add(self):
        self.notes.append("added")  # ? notes
        return self.notes

    def spread(self):
        return self.people.std().round(3).tolist()  # ? spread


def check_notes():
    return Roster(staff()).add()


def check_spread():
    return Roster(staff()).spread()


def check_bad_lines():
    return len(pandas.read_csv(io.StringIO(TEXT), error_bad_lines=False))  # ?


def check_lookup():
    return staff().lookup([0], ["age"]).tolist()  # ?


def check_deviation():
    return staff()["age"].mad()  # ?


def check_mean_age():
    return staff()["age"].mean()  # ?


def check_oldest():
    return int(staff().age.max())  # ?


def check_filtered():
    people = staff()
    young = people[people.age < 35]
    return len(young.append(people))  # ?


def check_stacked():
    return len(pd.concat([staff(), staff()], 0))  # ?


def check_stacked_plain():
    return len(pd.concat([staff(), staff()], ignore_index=True))  # ?


def check_sorted():
    return staff().sort_values("age", 0).age.tolist()  # ?


def check_weeks():
    return pd.to_datetime(staff()["start"]).dt.week.tolist()  # ?


def check_dates():
    return str(pd.to_datetime("2020-01-02"))  # ?


def check_range():
    return len(pd.date_range("2020-01-01", "2020-01-05", closed="left"))  # ?


def check_index():
    return list(pd.Int64Index([1]))  # ?


def check_monotonic():
    return staff().loc[:, "age"].is_monotonic  # ?


def check_level():
    return staff().set_index("team")[["age"]].sum(level=0).age.tolist()  # ?


def check_pattern():
    return staff().team.str.replace("[a-c]", "x").tolist()  # ?


def check_text():
    return staff().to_csv(line_terminator=";")  # ?


def check_pivot():
    return staff().pivot("start", "team", "age").shape  # ?


def check_merged():
    return staff().merge(staff(), on="team").shape  # ?


def check_group_means():
    return staff().groupby("team").median().age.tolist()  # ?


def check_cell():
    row = staff().iloc[0]
    return row["team"].replace(".", "-")  # ?
