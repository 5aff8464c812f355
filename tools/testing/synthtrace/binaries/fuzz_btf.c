// SPDX-License-Identifier: GPL-2.0
/* libFuzzer on the search for members in BTF. The names are those of types.c. */
#include <bpf/btf.h>

#include "lifetime.h"
#include "system/btf.h"

static const uint8_t *input;
static size_t input_size;

struct btf *__wrap_btf__parse_raw(const char *path)
{
	return btf__new(input, input_size);
}

static void follow(const char *paths)
{
	printf("fetch %s\n", btf_fetch("$arg1", paths) ?: "nothing");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	input = data;
	input_size = size;
	attempt(follow, "entry.parent entry.name.text");
	attempt(follow, "entry.absent");
	btf_forget();
	forget_attempts();
	return 0;
}
