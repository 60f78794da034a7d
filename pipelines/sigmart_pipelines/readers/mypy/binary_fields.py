"""The field names of mypy's binary records, as they are spelled in its JSON records.

mypy has changed the layouts several times. A layout is identified by its tag and its number of
fields, never by mypy's version. To support a new layout, add a line to `_LINES`. The `write`
methods in mypy's nodes.py and types.py show the order of the fields.
"""

from functools import lru_cache
from typing import NamedTuple


class Layout(NamedTuple):
    """The class and the field names of one kind of binary node."""

    class_name: str
    fields: tuple[str, ...]
    flags_at: int  # the index of the bit field that holds the flags; 0 if there is none


_BASE_FLAGS = "is_property is_class is_static is_final"
_FLAGS = {  # lowest bit first
    "OverloadedFuncDef": _BASE_FLAGS,
    "FuncDef": f"""{_BASE_FLAGS} is_overload is_generator is_coroutine is_async_generator
        is_awaitable_coroutine is_decorated is_conditional is_trivial_body is_trivial_self
        is_mypy_only""",
    "Var": """is_initialized_in_class is_staticmethod is_classmethod is_property
        is_settable_property is_suppressed_import is_classvar is_abstract_var is_final is_index_var
        final_unset_in_class final_set_in_init explicit_self_type is_ready is_inferred
        is_invalid_partial_type from_module_getattr has_explicit_value
        allow_incompatible_override""",
    "TypeInfo": """is_abstract is_enum fallback_to_any meta_fallback_to_any is_named_tuple
        is_newtype is_protocol runtime_protocol is_final is_disjoint_base is_intersection""",
    "CallableType": """is_ellipsis_args implicit is_bound from_concatenate imprecise_arg_kinds
        unpack_kwargs""",
}
FLAG_NAMES = {name: tuple(flags.split()) for name, flags in _FLAGS.items()}

# Up to mypy 1.19, these nodes have one field for each flag in place of `flags`.
_NODES_WITH_FLAGS = (
    "51 OverloadedFuncDef items type fullname impl flags deprecated setter_index",
    """52 FuncDef name type fullname flags arg_names arg_kinds abstract_status
        dataclass_transform_spec deprecated original_first_arg""",
    """58 TypeInfo names defn module_name fullname abstract_names abstract_statuses type_vars
        has_param_spec_type bases mro _promote alt_promote declared_metaclass metaclass_type
        tuple_type typeddict_type flags metadata slots deletable_attributes self_type
        dataclass_transform_spec deprecated""",
)
_SYMBOL = "61 SymbolTableNode kind module_hidden module_public implicit plugin_generated cross_ref"
_TYPED_DICT = "113 TypedDictType fallback items required_keys readonly_keys"
_LINES = (
    *_NODES_WITH_FLAGS,
    *(line.replace(" flags ", f" {_FLAGS[line.split()[1]]} ") for line in _NODES_WITH_FLAGS),
    "50 MypyFile _fullname names is_stub path is_partial_stub_package future_import_flags",
    "53 Decorator func var is_overload",
    "54 Var name type setter_type fullname flags final_value",
    f"54 Var name type setter_type fullname is_self is_cls {_FLAGS['Var']} final_value",  # 1.19
    "55 TypeVarExpr name fullname values upper_bound default variance",
    "56 ParamSpecExpr name fullname upper_bound default variance",
    "57 TypeVarTupleExpr tuple_fallback name fullname upper_bound default variance",
    "59 TypeAlias fullname module target alias_tvars no_args normalized python_3_12_type_alias",
    "60 ClassDef name type_vars fullname",
    _SYMBOL,
    f"{_SYMBOL} node",
    "80 Instance type_ref args last_known_value extra_attrs",
    "100 TypeAliasType args type_ref",
    "101 TypeVarType name fullname id namespace values upper_bound default variance",
    "102 ParamSpecType prefix name fullname id namespace flavor upper_bound default",
    "103 TypeVarTupleType tuple_fallback name fullname id namespace upper_bound default min_len",
    "104 UnboundType name args expr expr_fallback",
    "105 UnpackType type",
    "106 AnyType source_any type_of_any missing_import_name",
    "107 UninhabitedType",
    "108 NoneType",
    "109 DeletedType source",
    """110 CallableType fallback arg_types arg_kinds arg_names ret_type name variables
        is_ellipsis_args implicit is_bound type_guard type_is from_concatenate imprecise_arg_kinds
        unpack_kwargs""",  # up to 2.1
    """110 CallableType fallback instance_type flags arg_types arg_kinds arg_names ret_type name
        variables type_guard type_is""",
    "111 Overloaded items",  # up to 2.4
    "111 Overloaded items bound_args",
    "112 TupleType partial_fallback items implicit",
    _TYPED_DICT,  # up to 2.1
    f"{_TYPED_DICT} is_closed",
    "114 LiteralType fallback value",
    "115 UnionType items uses_pep604_syntax",
    "116 TypeType item",  # up to 2.1
    "116 TypeType item is_type_form",
    "117 Parameters arg_types arg_kinds arg_names variables imprecise_arg_kinds",
    "150 ExtraAttrs attrs immutable mod_name",
    """151 DataclassTransformSpec eq_default order_default kw_only_default frozen_default
        field_specifiers""",
)
LAYOUTS = {
    (int(tag), len(fields)): Layout(
        name, tuple(fields), fields.index("flags") if "flags" in fields else 0
    )
    for tag, name, *fields in map(str.split, _LINES)
}


@lru_cache(maxsize=4096)
def decode_flags(class_name: str, bits: int) -> tuple[str, ...]:
    """Return the names of the flags that are set in a bit field."""
    return tuple(name for bit, name in enumerate(FLAG_NAMES[class_name]) if bits >> bit & 1)
