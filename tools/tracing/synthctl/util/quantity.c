// SPDX-License-Identifier: GPL-2.0
/* Numbers with a fraction or a unit, as users type them. */
#include <ctype.h>
#include <math.h>

#include "util/error.h"
#include "util/quantity.h"
#include "util/util.h"

#define MAX_DAYS 36500

static const struct {
	const char *name;
	double ns;
} time_units[] = {
	{ "ns", 1 }, { "us", 1e3 }, { "ms", 1e6 }, { "s", 1e9 },
	{ "m", 60e9 }, { "h", 3600e9 }, { "d", 86400e9 },
	/* The micro sign and the Greek letter mu look the same. */
	{ "\u00b5s", 1e3 }, { "\u03bcs", 1e3 },
};

/**
 * decimal_parse() - read a number such as 5, 1.5 or .5
 * @text: starts with the number, which has no sign
 * @value: receives the number
 *
 * strtold() would follow the locale, and would also take exponents, hex and "inf".
 *
 * Return: what follows the number and any blanks after it, or NULL if there is no number.
 */
const char *decimal_parse(const char *text, long double *value)
{
	long double place = 1;

	if (!isdigit((unsigned char)text[*text == '.']))
		return NULL;
	for (*value = 0; isdigit((unsigned char)*text); text++)
		*value = 10 * *value + (*text - '0');
	for (text += *text == '.'; isdigit((unsigned char)*text); text++) {
		place /= 10;
		*value += place * (*text - '0');
	}
	return skip_blanks(text);
}

/**
 * time_parse() - read a length of time, such as 500us or 1.5 s
 * @text: a number and its unit
 * @usual_unit: the unit of a bare number. If it is NULL, only zero may have no unit.
 * @ns: receives the time, rounded to nanoseconds
 *
 * Return: 0, or -1 with the cause in last_error().
 */
int time_parse(const char *text, const char *usual_unit, uint64_t *ns)
{
	long double value;
	autofree char *trimmed = must_copy(skip_blanks(text));
	const char *unit;

	trim_end(trimmed);
	unit = decimal_parse(trimmed, &value);
	if (unit && !*unit)
		unit = value ? usual_unit : "ns";
	for (size_t i = 0; unit && i < countof(time_units); i++) {
		if (strcmp(unit, time_units[i].name))
			continue;
		value *= time_units[i].ns;
		if (value > MAX_DAYS * 86400e9)
			return fail("'%s' is longer than the limit of %dd", text, MAX_DAYS);
		*ns = llroundl(value);
		return 0;
	}
	return fail("'%s' is not a time such as 500us, 10ms or 1.5s", text);
}
