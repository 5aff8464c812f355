// SPDX-License-Identifier: GPL-2.0
/* The kernel is often newer than the C library's headers, so the latest calls are listed here. */
#include <inttypes.h>

#include "system/syscalls.h"
#include "util/util.h"

/* From 424 on, a call has the same number for 32 and 64 bits and on nearly all architectures. */
#define FIRST_SHARED	424
#define FIRST_RECENT	451

static const char *const recent[] = {
	"cachestat", "fchmodat2", "map_shadow_stack", "futex_wake", "futex_wait", "futex_requeue",
	"statmount", "listmount", "lsm_get_self_attr", "lsm_set_self_attr", "lsm_list_modules",
	"mseal", "setxattrat", "getxattrat", "listxattrat", "removexattrat", "open_tree_attr",
	"file_getattr", "file_setattr", "listns",
};

static const struct syscall_name recent_of_arch[] = {
#ifdef __x86_64__
	{ 335, "uretprobe" },
	{ 336, "uprobe" },
#endif
	{}
};

/* A number may come more than once, and then always with the same name. */
void syscalls_visit(name_visitor visit, void *data)
{
	for (const struct syscall_name *call = syscall_table; call->name; call++) {
		visit(call->id, call->name, data);
		if (call->id >= FIRST_SHARED && call->id < FIRST_RECENT)
			visit(SYSCALL_COMPAT + call->id, call->name, data);
	}
	for (const struct syscall_name *call = recent_of_arch; call->name; call++)
		visit(call->id, call->name, data);
	for (size_t i = 0; i < countof(recent); i++) {
		visit(FIRST_RECENT + i, recent[i], data);
		visit(SYSCALL_COMPAT + FIRST_RECENT + i, recent[i], data);
	}
}

static void take_name(uint64_t id, const char *name, void *data)
{
	struct syscall_name *wanted = data;

	if (id == wanted->id && !wanted->name)
		wanted->name = name;
}

/* The caller frees it. */
char *syscall_name(uint64_t id)
{
	struct syscall_name wanted = { id };

	syscalls_visit(take_name, &wanted);
	if (wanted.name)
		return must_copy(wanted.name);
	if ((int64_t)id > INT32_MAX)
		return must_format("syscall32_%" PRId32, (int32_t)id);
	return must_format("syscall_%" PRId64, (int64_t)id);
}
