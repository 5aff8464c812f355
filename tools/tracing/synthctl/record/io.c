// SPDX-License-Identifier: GPL-2.0
/* Making the events of block I/O. */
#include <errno.h>

#include "record/io.h"
#include "util/error.h"

int io_follow(struct reader *reader)
{
	errno = EOPNOTSUPP;
	return fail("the events of block I/O cannot be made in user space yet");
}

void io_stop(struct reader *reader)
{
}
