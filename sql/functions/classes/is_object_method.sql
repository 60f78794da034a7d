-- Whether a method is one that every class inherits from `object`, or a hook that only Python
-- itself calls. Removing such a method does not break callers.
CREATE OR REPLACE MACRO is_object_method(member) AS
    member IN (
        '__class_getitem__', '__copy__', '__deepcopy__', '__del__', '__delattr__', '__dir__',
        '__eq__', '__format__', '__getattr__', '__getattribute__', '__getnewargs__',
        '__getstate__', '__hash__', '__init_subclass__', '__ne__', '__post_init__', '__reduce__',
        '__reduce_ex__', '__repr__', '__setattr__', '__setstate__', '__sizeof__', '__str__',
        '__subclasshook__', '__unicode__'
    )
