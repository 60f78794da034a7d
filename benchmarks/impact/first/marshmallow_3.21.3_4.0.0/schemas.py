"""Schemas for orders."""

import marshmallow as ma
from marshmallow import Schema, fields, validate


class Order(Schema):
    units = fields.Integer(required=True)


class Money(fields.Decimal):
    def __init__(self):
        super().__init__(places=2, missing=None)  # ? money


def check_money():
    return Money().places


def check_missing():
    return fields.String(missing="a").load_default  # ?


def check_default():
    return fields.Integer(default=1).dump_default  # ?


def check_load_default():
    return fields.String(load_default="a").load_default  # ?


def check_metadata():
    return fields.String(description="a").metadata  # ?


def check_context():
    return Order(context={"a": 1}).load({"units": 1})  # ?


def check_load():
    return Order(many=True).load([{"units": 1}])  # ?


def check_hook():
    return callable(ma.post_load(lambda self, data, **_: data, pass_many=True))  # ?


def check_hook_plain():
    return callable(ma.pre_load(lambda self, data, **_: data))  # ?


def check_range():
    return validate.Range(min=1)(3)  # ?


def check_fail():
    field = fields.String()
    try:
        field.fail("invalid")  # ?
    except ma.ValidationError as error:
        return error.messages


def check_pretty():
    return ma.pprint({})  # ?


def check_iso():
    return str(ma.utils.from_iso_date("2020-01-02"))  # ?
