/* SPDX-License-Identifier: GPL-2.0 */
/* What the writer and the reader of JSON must agree on. Documentation/json.rst promises it. */
#ifndef RESULT_SCHEMA_H
#define RESULT_SCHEMA_H

#include <stdbool.h>

#define JSON_FORMAT 1

struct json_object;

/* Bit N of a column's flags is called json_flag_names[N]. NULL ends the list. */
extern const char *const json_flag_names[];

bool json_is_companion(struct json_object *object, const char *name);

#endif /* RESULT_SCHEMA_H */
