"""Rendering pages."""

import jinja2
from jinja2 import Environment


def check_markup():
    from jinja2 import Markup  # ?

    return str(Markup("a"))


def check_escape():
    return str(jinja2.escape("<"))  # ?


def check_filter():
    @jinja2.contextfilter  # ?
    def shout(context, text):
        return text

    return shout(None, "a")


def check_render():
    return Environment(autoescape=True).from_string("{{ a }}").render(a="<")  # ?


def check_extension():
    return callable(jinja2.utils.unicode_urlencode)  # ?
