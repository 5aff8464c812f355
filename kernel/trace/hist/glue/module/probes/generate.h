/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Generates a compiled probe for each event in the kernel's header that HIST_EVENTS names. It
 * reads the header once for each stage, with the kernel's own macros for the fields, so no
 * event needs code of ours. The file that includes this then lists the probes that it wants
 * with HIST_PROBE_SET(), and the compiler discards the others.
 *
 * If that file does not build, compile.sh builds it again with HIST_LEAVE_OUT.
 */
#include "../probe.h"

#ifdef HIST_LEAVE_OUT

#define HIST_PROBE_SET(system, ...) const struct hist_probe_set hist_##system##_probes = { #system }

#else

#define HIST_PROBE(event) (&probe_of_##event)
#define HIST_PROBE_SET(system, ...)						\
	static const struct hist_probe *const probes[] = { __VA_ARGS__ };	\
	const struct hist_probe_set hist_##system##_probes = { #system, probes, ARRAY_SIZE(probes) }

/* Some headers show their helper functions only to the file that creates their tracepoints. */
#define HIST_GENERATING_PROBES
#define CREATE_TRACE_POINTS
#include HIST_EVENTS
#undef CREATE_TRACE_POINTS
#define TRACE_HEADER_MULTI_READ

#include "../compat/event_macros.h"

/* The record */
#include <trace/stages/stage1_struct_define.h>
#define HIST_CLASS(class, proto, args, layout, assign)	\
	struct trace_event_raw_##class {		\
		struct hist_record_header header;	\
		layout					\
		char __data[];				\
	};
#define HIST_EVENT(class, event)
#include HIST_EVENTS

/* Where its dynamic fields lie */
#include <trace/stages/stage2_data_offsets.h>
#undef HIST_CLASS
#define HIST_CLASS(class, proto, args, layout, assign) struct offsets_##class { layout; };
#include HIST_EVENTS

/* The list of its fields */
#include <trace/stages/stage3_trace_output.h>
#include <trace/stages/stage4_event_fields.h>
#undef HIST_CLASS
#define HIST_CLASS(class, proto, args, layout, assign) \
	static const struct trace_event_fields fields_##class[] __maybe_unused = { layout {} };
#include HIST_EVENTS

/* The function that places the dynamic fields, and returns their size */
#include <trace/stages/stage5_get_offsets.h>
#undef HIST_CLASS
#define HIST_CLASS(class, proto, args, layout, assign)						\
	static __always_inline int place_##class(struct offsets_##class *__data_offsets, proto)	\
	{											\
		struct trace_event_raw_##class __maybe_unused *entry;				\
		int __data_size = 0, __maybe_unused __item_length;				\
												\
		layout;										\
		return __data_size;								\
	}
#include HIST_EVENTS

/* The probe. The arguments may have any ordinary name, so its own variables must not. */
#include <trace/stages/stage6_event_callback.h>
#undef HIST_CLASS
#define HIST_CLASS(class, proto, args, layout, assign)						\
	static __always_inline void hear_##class(void *__tap, unsigned long __caller, proto)	\
	{											\
		struct offsets_##class __maybe_unused __data_offsets;				\
		struct trace_event_raw_##class *entry;						\
		int __size = sizeof(*entry) + place_##class(&__data_offsets, args);		\
		struct hist_reservation __space __uninitialized;				\
												\
		if (!hist_tap_reserve(__tap, __size, &__space))					\
			return;									\
		entry = __space.record;								\
		layout										\
		{ assign; }									\
		hist_tap_commit(__tap, &__space, __caller);					\
	}											\
	static void __maybe_unused hist_probe_##class(void *__tap, proto)			\
	{											\
		hear_##class(__tap, _RET_IP_, args);						\
	}
#undef HIST_EVENT
#define HIST_EVENT(class, event)								\
	static const struct hist_probe probe_of_##event __maybe_unused = {			\
		#event, hist_probe_##class, fields_##class,					\
	};
#include HIST_EVENTS

#endif /* HIST_LEAVE_OUT */
