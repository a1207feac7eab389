"""The first stage of the analysis: from a file's bytes or a data frame to a `Table`.

`reader.read_table` runs these steps in order:

1. `formats`: detect the file format and its header, and load each requested column as a `RawColumn`.
2. `cleaning`: drop totals and extra header rows, fill merged cells, and blank the missing-value codes.
3. `parsing`: infer each column's kind, and convert it to a numeric `ParsedColumn`.
4. `roles` and `treatments`: convert each parsed column for its role in the config.
"""
