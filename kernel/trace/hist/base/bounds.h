/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The limits of the trigger language. Error messages quote them through HIST_LIMIT(), so
 * each must be a plain number and not an expression.
 */
#ifndef _HIST_BOUNDS_H
#define _HIST_BOUNDS_H

#define HIST_MAX_COMMAND	4095
#define HIST_MAX_KEYS		3
#define HIST_MAX_ROW_KEYS	12
#define HIST_MAX_KEY_BYTES	384
#define HIST_MAX_VALUES		8
#define HIST_MAX_SORTS		2
#define HIST_MAX_VARS		16
#define HIST_MAX_REFS		16
#define HIST_MAX_ACTIONS	8
#define HIST_MAX_PARAMS		64
#define HIST_MAX_ARGS		3
#define HIST_MAX_GUARDS		4
#define HIST_MAX_OPERATORS	16
#define HIST_MAX_BRACKETS	16
#define HIST_MAX_BARE_DEPTH	3

#define HIST_MIN_ROWS		128
#define HIST_DEFAULT_ROWS	2048
#define HIST_MAX_ROWS		1048576
#define HIST_MAX_MIB		2048

/* The bytes of a string with its NUL, and the frames of a stack trace. */
#define HIST_MAX_STRING		256
#define HIST_MAX_STACK_DEPTH		16

/* The frames of common_user_stack. If there were more, the last is HIST_CUT_FRAME. */
#define HIST_MAX_USER_DEPTH	64
#define HIST_CUT_FRAME		(~0UL)
#define HIST_CUT_NAME		"[truncated]"

/* The bytes, with the NUL, that a filter sees of a string behind a pointer. */
#define HIST_MAX_PEEK		1024

/* The scratch space that the registers of one program may take, beside a synthetic record. */
#define HIST_MAX_REGS_BYTES	12288

/*
 * One event may cause synthetic events, which may cause more. These limit the length of such
 * a chain, and the number of synthetic events that one event causes in all.
 */
#define HIST_MAX_LINKS		8
#define HIST_MAX_EMISSIONS	1024

#endif /* _HIST_BOUNDS_H */
