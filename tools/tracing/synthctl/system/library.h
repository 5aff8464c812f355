/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a program or a library by a short name, such as "libc" or "bash". */
#ifndef SYSTEM_LIBRARY_H
#define SYSTEM_LIBRARY_H

#include "util/words.h"

struct words files_called(const char *name, const struct words *pids);

#endif /* SYSTEM_LIBRARY_H */
