"""Compares two Apis, and follows symbols through many releases.

C and C++ share one type tree (`model.types`) and each of these steps, which `compare` runs:

1. `matching` groups the symbols by name, and `overloads` pairs those of one name. `index` finds a symbol that
   callers still reach through a base, an alias or `using`.
2. `differences` states what differs between the two forms of a symbol, as facts with no verdict. `relations`
   compares types, `signatures` parameters, `layouts` fields, `classes` bases and virtual tables, and
   `constants` values.
3. `verdicts` is the table that says who breaks. It has a row for each fact, and a column for each linkage.
4. For C++, `trials` writes code that uses each changed name as an old caller would. It compiles that against
   both releases, and corrects the source verdicts.
5. `causes` drops the changes that another explains, and works out `affects` and `follows`.
"""
