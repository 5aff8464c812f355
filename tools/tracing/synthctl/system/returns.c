// SPDX-License-Identifier: GPL-2.0
/* Errors by name, and addresses in hex. */
#include <inttypes.h>

#include "system/returns.h"
#include "util/util.h"

#define MAX_ERRNO		4095
#define FIRST_PRIVATE_ERRNO	512

/* The kernel keeps these from programs, so the C library has no names for them. */
static const char *const private_errors[] = {
	"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD", "ERESTART_RESTARTBLOCK",
	"EPROBE_DEFER", "EOPENSTALE", "ENOPARAM", [12] = "ENOTSUPP", [17] = "EIOCBQUEUED",
};

static const char *error_name(unsigned int error)
{
	unsigned int private = error - FIRST_PRIVATE_ERRNO;

	return private < countof(private_errors) ? private_errors[private] : strerrorname_np(error);
}

/* Programs are mapped from 64 to 256 TiB, and the kernel at the top. Few counts come near that. */
char *address_name(uint64_t value)
{
	bool in_program = value >= 1ULL << 46 && value < 1ULL << 48;
	bool in_kernel = value >> 56 == 0xff && -value > 1U << 24;

	return in_program || in_kernel ? must_format("0x%" PRIx64, value) : NULL;
}

char *return_name(uint64_t value)
{
	return value && -value <= MAX_ERRNO ? must_copy(error_name(-value)) : address_name(value);
}

int error_called(const char *name)
{
	for (int error = 1; error <= MAX_ERRNO; error++)
		if (error_name(error) && !strcmp(error_name(error), name))
			return -error;
	return 0;
}
