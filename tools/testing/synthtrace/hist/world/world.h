/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The surroundings of the engine on the host: one instance, with the made-up
 * events test:start, test:end and test:other, and any synthetic ones.
 */
#ifndef WORLD_H
#define WORLD_H

#include "hist/control/control.h"
#include "hist/core/env.h"

/* The record of the made-up events. Each member from @common_pid to @triple is a field. */
struct sample {
	u32 header;
	int common_pid;
	u64 key, u, v;
	s64 s, t;
	u8 byte;
	s8 tiny;
	s16 half;
	u32 word;
	char comm[16], odd[13], wide[256];
	/* Locators: a string, a string from the locator's end, and a stack */
	u32 path, near, stack;
	/* Only filters can use these: a locator of a cpumask, a pointer, and an odd size. */
	u32 cpus;
	const char *pointer;
	u32 triple[3];
	unsigned long frames[HIST_MAX_STACK_DEPTH + 4];
	char text[320];
};

#define SAMPLE_LOCATOR(member, length) ((length) << 16 | offsetof(struct sample, member))

/**
 * struct hist_site - an event
 * @system: its system
 * @name: its name
 * @synth: its definition, if it is synthetic
 * @holders: calls of hist_synth_get() that are not undone
 */
struct hist_site {
	const char *system, *name;
	struct synth_def *synth;
	unsigned int holders;
};

extern struct hist_site *const start, *const end, *const other;

/* The one function that has a symbol, which is "known" */
#define KNOWN_START	0x1000
#define KNOWN_SIZE	0x80

/* What the clocks give */
extern __thread u64 world_now;

/* functions.c: how often twice() has been called */
extern unsigned long world_calls;

/* sites.c */
struct hist_site *world_define(const char *definition);
void world_reset(void);

/* events.c */
void world_fire(struct hist_site *site, const void *record);

#define fire(site, ...) world_fire(site, &(struct sample){ __VA_ARGS__ })

/* files.c */
int world_write(struct hist_site *site, const char *line, struct hist_error *error);
char *world_read(struct hist_site *site, bool json, bool drain);
char *world_waiting(struct hist_site *site);
char *world_triggers(void);

#endif /* WORLD_H */
