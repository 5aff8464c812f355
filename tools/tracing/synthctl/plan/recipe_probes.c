// SPDX-License-Identifier: GPL-2.0
/* Completes the recipes whose events depend on the kernel, or on a name that the user gives. */
#include <inttypes.h>

#include "engine/engine.h"
#include "plan/probe.h"
#include "plan/recipe.h"
#include "system/btf.h"
#include "system/exits.h"

/*
 * The first argument of each is the file. The call to a file system's fsync is inlined into its
 * callers, so those of the file systems stand here. A kernel has only some of the functions.
 */
static const char *const *const file_functions[] = {
	[FILE_READ] = (const char *const []){ "vfs_read", "vfs_readv", NULL },
	[FILE_WRITE] = (const char *const []){ "vfs_write", "vfs_writev", NULL },
	[FILE_OPEN] = (const char *const []){ "do_dentry_open", NULL },
	[FILE_FSYNC] = (const char *const []){
		"ext4_sync_file", "xfs_file_fsync", "btrfs_sync_file", "f2fs_sync_file",
		"bch2_fsync", "ext2_fsync", "fat_file_fsync", "exfat_file_fsync",
		"ntfs_file_fsync", "jfs_fsync", "nilfs_sync_file", "hfsplus_file_fsync",
		"ubifs_fsync", "jffs2_fsync", "gfs2_fsync", "ocfs2_sync_file", "nfs_file_fsync",
		"ceph_fsync", "cifs_fsync", "cifs_strict_fsync", "afs_fsync", "v9fs_file_fsync",
		"v9fs_file_fsync_dotl", "fuse_fsync", "zpl_fsync", "ll_fsync", "noop_fsync",
		"reiserfs_sync_file", "hfs_file_fsync", "hpfs_file_fsync", "affs_file_fsync",
		"zonefs_file_fsync", "orangefs_fsync", NULL
	},
};

static void refuse_recording(const struct recipe *recipe)
{
	if (engine->is_recorded)
		misuse("latency %s needs probes, which cannot be added to a recording",
		       recipe->name);
}

static void plan_calls(struct recipe *recipe, struct plan *plan, const struct places *places,
		       const char *at_entry, const char *at_return)
{
	struct event *events[2];

	probe_plan_calls(plan, places, (const char *const []){ at_entry, at_return }, events);
	recipe->starts[0].probe = events[0];
	recipe->ends[0].probe = events[1];
}

/**
 * struct exits - the places at which the calls of some functions end
 * @function: the one whose exits are being found
 * @number: its index among the functions
 * @places: those for plain probes, and those for return probes
 */
struct exits {
	const struct place *function;
	size_t number;
	struct places places[2];
};

/* At a return instruction the return address is on top of the stack, and after it in %ip. */
static void add_exit(uint64_t offset, bool needs_return_probe, void *data)
{
	struct exits *exits = data;
	struct place exit = { textf("%s:0x%" PRIx64, exits->function->file->path, offset) };

	exit.name = exits->function->name;
	words_add(&exit.arguments, "ret=%ax:s64");
	words_add(&exit.arguments, textf("function=\\%zu:u32", exits->number));
	words_add(&exit.arguments, needs_return_probe ? "_caller=%ip:u64" : "_caller=$stack0:u64");
	places_append(&exits->places[needs_return_probe], exit);
}

/*
 * Several functions can end at one instruction, so the function is part of the key. So is the
 * return address, lest a call that an exception has ended be taken for a later one.
 */
static void plan_calls_by_exits(struct recipe *recipe, struct plan *plan,
				const struct places *functions)
{
	struct edge start = { recipe->title, "common_pid,function" }, *end = recipe->ends;
	struct exits exits = {};

	start.probe = probe_plan(plan, functions, false,
				 "function=" FETCH_FUNCTION " _caller=$stack0");
	start.identity = textf("_caller+%s", start.probe->frame);
	recipe->starts[0] = start;
	for (; exits.number < functions->nr; exits.number++) {
		exits.function = &functions->at[exits.number];
		exits_visit(exits.function->file, exits.function->id, add_exit, &exits);
	}
	for (size_t on_return = 0; on_return < countof(exits.places); on_return++) {
		struct places *places = &exits.places[on_return];

		if (!places->nr)
			continue;
		places->in_program = true;
		places->word_size = functions->word_size;
		*end = start;
		end->probe = probe_plan(plan, places, on_return, "");
		end->probe->fields[0].type = RETURN_TYPE;
		end->probe->function = start.probe->function;
		end->probe->on_return = true;
		end->identity = textf("_caller+%s", end->probe->frame);
		end++;
	}
	if (end == recipe->ends)
		die("cannot probe %s: it ends only in calls that may throw an exception",
		    functions->at[0].name);
}

static bool need_exits(const struct places *functions)
{
	for (size_t i = 0; functions->word_size == sizeof(uint64_t) && i < functions->nr; i++) {
		const struct elf_file *file = functions->at[i].file;

		if (file && (!i || file != functions->at[i - 1].file) && exits_are_needed(file))
			return true;
	}
	return false;
}

void prepare_function(struct recipe *recipe, struct measurement *m)
{
	const char *name = m->options->operands.at[1];
	bool in_program = strpbrk(name, ":/");
	const struct places *functions;

	refuse_recording(recipe);
	if (!in_program && strchr(name, '+'))
		misuse("'%s' is not the beginning of a function; pair takes such a place", name);
	recipe->title = name;
	recipe->starts[0].event = name;
	recipe->ends[0].event = name;
	functions = (in_program ? user_places : kernel_places)(name, &m->plan.pids);
	if (need_exits(functions))
		plan_calls_by_exits(recipe, &m->plan, functions);
	else
		plan_calls(recipe, &m->plan, functions, "function=" FETCH_FUNCTION, "");
}

/* The bits are FAULT_FLAG_TRIED and FAULT_FLAG_RETRY_NOWAIT; VM_FAULT_MAJOR and VM_FAULT_RETRY. */
void prepare_fault(struct recipe *recipe, struct measurement *m)
{
	refuse_recording(recipe);
	plan_calls(recipe, &m->plan, kernel_places("handle_mm_fault", NULL),
		   "address=$arg2 tried=$arg3:b1@5/32 nowait=$arg3:b1@3/32",
		   "major=$retval:b1@2/32 retry=$retval:b1@10/32");
}

/* The fetch of the member @path in what @base points to. */
static const char *member(const char *base, const char *path)
{
	const char *fetch = btf_fetch(base, path);

	if (!fetch)
		die("latency file needs the kernel's BTF (CONFIG_DEBUG_INFO_BTF) to find %s", path);
	return fetch;
}

static void add_file_places(struct places *all, enum file_operation operation)
{
	const char *const *names = file_functions[operation];

	for (size_t i = 0; names[i]; i++) {
		/* Only the first must be there, and no file system must. */
		bool is_needed = !i && operation != FILE_FSYNC;
		const struct places *found = is_needed || kernel_has_function(names[i]) ?
					     kernel_places(names[i], NULL) : NULL;

		for (size_t k = 0; found && k < found->nr; k++)
			words_add(&places_append(all, found->at[k])->arguments,
				  textf("op=\\%d:u32", operation));
	}
}

static bool is_asked_for(const struct options *options, const char *column)
{
	return strstr(options->by ?: "", column) || strstr(options->filter ?: "", column);
}

void prepare_file(struct recipe *recipe, struct measurement *m)
{
	struct places places = { .word_size = sizeof(long) };
	const char *dentry, *inode;

	refuse_recording(recipe);
	btf_know(engine_lines("hist_offsets"));
	dentry = member("$arg1", "file.f_path.dentry");
	inode = member(dentry, "dentry.d_inode");
	for (size_t operation = 0; operation < countof(file_functions); operation++)
		add_file_places(&places, operation);
	plan_calls(recipe, &m->plan, &places,
		   textf("type=%s:b4@12/16 inode=%s file=+0(%s):string",
			 member(inode, "inode.i_mode"),
			 is_asked_for(m->options, "inode") ? member(inode, "inode.i_ino") : "\\0",
			 member(dentry, "dentry.d_name.name")), "");
	btf_forget();
}

static void add_futex_call(uint64_t id, const char *name, void *tests)
{
	if (!strcmp(name, "futex") || !strcmp(name, "futex_time64"))
		words_add(tests, textf("id==%" PRIu64, id));
}

/* A 32-bit program has other numbers for the call, and two of them. */
void prepare_lock(struct recipe *recipe, struct measurement *m)
{
	struct edge *edges[] = { &recipe->starts[1], &recipe->ends[1] };
	struct words tests = {};

	names_visit(NAME_SYSCALL, add_futex_call, &tests);
	for (size_t i = 0; i < countof(edges); i++)
		edges[i]->event = textf("%s if %s", edges[i]->event, words_join(&tests, "||"));
	/* A recording has no user stacks. */
	edges[0]->stand_ins = textf("%s site=%s", edges[0]->stand_ins,
				    engine->is_recorded ? "0" : USER_STACK_ID);
}
