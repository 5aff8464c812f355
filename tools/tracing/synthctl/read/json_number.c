// SPDX-License-Identifier: GPL-2.0
/* An exact integer from JSON, where other programs may have written it as a double. */
#include <json.h>
#include <math.h>

#include "read/parse.h"
#include "util/error.h"

int json_get_num(struct json_object *value, const char *name, struct num *n)
{
	double real = json_object_get_double(value);

	/* Up to 2^53 a double such as 1e3 is exact. */
	if (json_object_is_type(value, json_type_double) && fabs(real) <= 0x1p53 &&
	    real == floor(real))
		*n = num_int(real);
	else if (json_object_is_type(value, json_type_int))
		*n = real < 0 ? num_int(json_object_get_int64(value)) :
				num_uint(json_object_get_uint64(value));
	else
		return fail("\"%s\" is missing or is not an exact integer", name);
	return 0;
}
