// SPDX-License-Identifier: GPL-2.0
/*
 * A distribution in JSON: [[LOW, HIGH, COUNT], ...].
 *
 * A run reads up to a million buckets a second, and json-c would make four objects of
 * each. So before json-c sees the text, the outer brackets of such a list are changed to
 * quotes. It then arrives as one string, whose numbers are read here. A list that another
 * program has spelled differently stays a list.
 */
#include <json.h>

#include "read/parse.h"
#include "util/error.h"
#include "util/util.h"

static bool ends_with(const char *text, const char *end, const char *ending)
{
	size_t length = strlen(ending);

	return (size_t)(end - text) >= length && !memcmp(end - length, ending, length);
}

/* A quote that follows a letter ends a string, so this never matches inside one. */
static bool follows_name(const char *text, const char *list)
{
	if (ends_with(text, list, " "))
		list--;
	return ends_with(text, list, ".dist\":") || ends_with(text, list, "\"buckets\":");
}

void json_quote_buckets(char *text)
{
	for (char *list = text; (list = strstr(list, "[["));) {
		size_t length = strspn(list, "0123456789[], ");
		char *end = list + length;

		while (end[-1] == ',' || end[-1] == ' ')
			end--;
		if (follows_name(text, list) && ends_with(list, end, "]]")) {
			list[0] = '"';
			end[-1] = '"';
		}
		list += length;
	}
}

static int not_a_bucket(void)
{
	return fail("a bucket is not [LOW, HIGH, COUNT]");
}

static int add_bucket(struct dist *dist, const struct num *n)
{
	if (num_compare(n[0], n[1]) > 0 || n[2].negative)
		return not_a_bucket();
	dist_add(dist, n[0], n[1], n[2].bits);
	return 0;
}

static bool take(const char **text, char c)
{
	while (**text == ' ')
		++*text;
	return *(*text)++ == c;
}

static bool take_number(const char **text, struct num *n)
{
	const char *start = *text + (**text == ' '), *at;
	uint64_t bits = 0;

	for (at = start; *at >= '0' && *at <= '9'; at++)
		bits = 10 * bits + (*at - '0');
	*n = num_uint(bits);
	/* Up to 19 digits always fit. */
	*text = at > start && at - start <= 19 ? at : num_parse(skip_blanks(start), 10, n);
	return *text;
}

static int read_quoted(struct dist *dist, const char *text)
{
	do {
		struct num n[3];

		for (size_t k = 0; k < countof(n); k++)
			if (!take(&text, k ? ',' : '[') || !take_number(&text, &n[k]))
				return not_a_bucket();
		if (!take(&text, ']'))
			return not_a_bucket();
		if (add_bucket(dist, n))
			return -1;
	} while (take(&text, ','));
	return text[-1] ? not_a_bucket() : 0;
}

/* Adds the buckets in the member @name of @object to @dist. */
int json_read_buckets(struct dist *dist, struct json_object *object, const char *name)
{
	struct json_object *list = json_object_object_get(object, name);

	if (json_object_is_type(list, json_type_string))
		return read_quoted(dist, json_object_get_string(list));
	if (!json_object_is_type(list, json_type_array))
		return fail("\"%s\" is missing or is not a JSON array", name);
	for (size_t i = 0; i < json_object_array_length(list); i++) {
		struct json_object *bucket = json_object_array_get_idx(list, i);
		struct num n[3];

		for (size_t k = 0; k < countof(n); k++)
			if (!json_object_is_type(bucket, json_type_array) ||
			    json_get_num(json_object_array_get_idx(bucket, k), name, &n[k]))
				return not_a_bucket();
		if (add_bucket(dist, n))
			return -1;
	}
	return 0;
}
