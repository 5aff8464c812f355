/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reduces each macro by which some kernel defines events to HIST_CLASS() and HIST_EVENT(),
 * which probes/generate.h defines anew for each stage.
 */
#undef DECLARE_EVENT_CLASS
#define DECLARE_EVENT_CLASS(class, proto, args, layout, assign, ...) \
	HIST_CLASS(class, PARAMS(proto), PARAMS(args), PARAMS(layout), PARAMS(assign))

#undef DEFINE_EVENT
#define DEFINE_EVENT(class, event, ...) HIST_EVENT(class, event)
#undef DEFINE_EVENT_FN
#define DEFINE_EVENT_FN DEFINE_EVENT
#undef DEFINE_EVENT_PRINT
#define DEFINE_EVENT_PRINT DEFINE_EVENT
#undef DEFINE_EVENT_CONDITION
#define DEFINE_EVENT_CONDITION DEFINE_EVENT

#undef TRACE_EVENT
#define TRACE_EVENT(event, proto, args, layout, assign, ...)				\
	HIST_CLASS(event, PARAMS(proto), PARAMS(args), PARAMS(layout), PARAMS(assign))	\
	HIST_EVENT(event, event)
#undef TRACE_EVENT_FN
#define TRACE_EVENT_FN TRACE_EVENT
#undef TRACE_EVENT_SYSCALL
#define TRACE_EVENT_SYSCALL TRACE_EVENT

#undef TRACE_EVENT_CONDITION
#define TRACE_EVENT_CONDITION(event, proto, args, condition, layout, assign, ...) \
	TRACE_EVENT(event, PARAMS(proto), PARAMS(args), PARAMS(layout), PARAMS(assign))
#undef TRACE_EVENT_FN_COND
#define TRACE_EVENT_FN_COND TRACE_EVENT_CONDITION

/* These declare a tracepoint that has no event, or an event that is configured out. */
#undef DECLARE_TRACE
#define DECLARE_TRACE(...)
#undef DECLARE_TRACE_CONDITION
#define DECLARE_TRACE_CONDITION(...)
#undef TRACE_EVENT_NOP
#define TRACE_EVENT_NOP(...)
#undef DEFINE_EVENT_NOP
#define DEFINE_EVENT_NOP(...)
