/* SPDX-License-Identifier: GPL-2.0 */
/* Circular lists. No list is read while it changes, so those under RCU are the same. */
#ifndef _HIST_USER_LIST_H
#define _HIST_USER_LIST_H

#include "compiler.h"

struct list_head {
	struct list_head *next, *prev;
};

#define LIST_HEAD(name) struct list_head name = { .next = &(name), .prev = &(name) }

static inline void list_join(struct list_head *left, struct list_head *right)
{
	left->next = right;
	right->prev = left;
}

static inline void INIT_LIST_HEAD(struct list_head *head)
{
	list_join(head, head);
}

static inline void list_add(struct list_head *node, struct list_head *after)
{
	list_join(node, after->next);
	list_join(after, node);
}

static inline void list_del(struct list_head *node)
{
	list_join(node->prev, node->next);
}

static inline void list_del_init(struct list_head *node)
{
	list_del(node);
	INIT_LIST_HEAD(node);
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	list_add(node, head->prev);
}

static inline bool list_empty(const struct list_head *head)
{
	return head->next == head;
}

static inline bool list_is_singular(const struct list_head *head)
{
	return !list_empty(head) && head->next == head->prev;
}

static inline bool list_is_first(const struct list_head *node, const struct list_head *head)
{
	return head->next == node;
}

#define list_entry				container_of
#define list_first_entry(head, type, member)	list_entry((head)->next, type, member)
#define list_last_entry(head, type, member)	list_entry((head)->prev, type, member)

/* @way is next or prev. The head is taken for an entry, which is only ever compared. */
#define list_step(at, from, member, way) (at = list_entry((from)->way, typeof(*at), member))
#define list_node(at, member) ((struct list_head *)((char *)(at) + offsetof(typeof(*at), member)))

#define list_walk(at, head, member, way)					\
	for (list_step(at, head, member, way); list_node(at, member) != (head);	\
	     list_step(at, list_node(at, member), member, way))

#define list_walk_ahead(at, ahead, head, member, way)				\
	for (list_step(at, head, member, way);					\
	     list_node(at, member) != (head) &&					\
	     (list_step(ahead, list_node(at, member), member, way), true); at = ahead)

#define list_for_each_entry(...)		list_walk(__VA_ARGS__, next)
#define list_for_each_entry_reverse(...)	list_walk(__VA_ARGS__, prev)
#define list_for_each_entry_safe(...)		list_walk_ahead(__VA_ARGS__, next)
#define list_for_each_entry_safe_reverse(...)	list_walk_ahead(__VA_ARGS__, prev)

#define list_add_rcu				list_add
#define list_add_tail_rcu			list_add_tail
#define list_del_rcu				list_del
#define list_for_each_entry_rcu(at, head, member, ...) list_walk(at, head, member, next)

#endif /* _HIST_USER_LIST_H */
