/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the writer and the reader of JSON must agree on. Documentation/json.rst promises
 * this format to users, so saved files depend on it.
 */
#ifndef RESULT_SCHEMA_H
#define RESULT_SCHEMA_H

#define JSON_FORMAT 1

/* In JSON, bit N of a column's flags is called json_flag_names[N]. NULL ends the list. */
extern const char *const json_flag_names[];

#endif /* RESULT_SCHEMA_H */
