// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses the groups that run, and gets them on to the hardware.
 *
 * Only the driver knows what fits, and each question costs a run of its
 * constraint solver. A search asks about one group after another, and records
 * the answers as a choice. A context switch recalls that choice instead, and
 * puts back whichever of its groups are missing, all in one batch.
 *
 * Drivers were written for a core that takes whole classes of groups off and on
 * again. We change only what differs, so two rules keep them safe:
 *
 * - Every group that has to come off does so before the first goes on. x86 gives
 *   an event its counter only in ->pmu_enable(). A ->del() before that stops the
 *   counter that the event last had, whoever holds it now.
 *
 * - Nothing goes on while there is a gap below a running group. x86 keeps some
 *   state by an event's position in its list. It closes a gap without moving
 *   that state, and the next ->add() overwrites it. So the groups above a gap
 *   are lifted off and put back first. The groups that outlast the others sink
 *   to the bottom in this way, and later switches leave them alone.
 */
#include "choose.h"

/**
 * struct plan - a call of perf_group_choose() in progress
 * @pmu: The PMU.
 * @batch: The groups that are chosen but not running.
 * @tail: Where the next of them is to be linked.
 * @unknown: The first rank that needs a search. All later ones do too.
 * @expired: If the choice of the rank before @unknown has to be checked, that choice.
 * @known_to_fit: If only its misfits make @unknown need a search, the old choice's groups.
 * @refused: The driver has refused a batch.
 */
struct plan {
	struct perf_group_pmu		*pmu;
	struct perf_group		*batch;
	struct perf_group		**tail;
	enum perf_group_rank		unknown;
	struct perf_group_choice	*expired;
	u64				known_to_fit;
	bool				refused;
};

static bool is_pinned(enum perf_group_rank rank)
{
	return rank < PERF_RANK_FIRST_FLEXIBLE;
}

static bool is_running(const struct perf_group *group)
{
	return !list_empty(&group->stack);
}

static enum perf_group_rank rank_of(const struct perf_group_pmu *pmu,
				    const struct perf_group *group)
{
	if (group->pinned)
		return group->task ? PERF_RANK_TASK_PINNED : PERF_RANK_CPU_PINNED;
	return group->task == pmu->turn ? PERF_RANK_FIRST_FLEXIBLE : PERF_RANK_LAST_FLEXIBLE;
}

/* Returns NULL if the rank is a task's and there is none. */
static struct perf_group_queue *queue_of(const struct perf_group_pmu *pmu,
					 enum perf_group_rank rank)
{
	bool task = rank == PERF_RANK_TASK_PINNED ||
		    rank == (pmu->turn ? PERF_RANK_FIRST_FLEXIBLE : PERF_RANK_LAST_FLEXIBLE);

	return task ? pmu->task_queue : pmu->cpu_queue;
}

/* Does the work of perf_group_merge(), in the tree that it has picked. */
struct perf_group *__perf_group_merge(const struct perf_group_pmu *pmu, struct rb_root *tree,
				      bool task)
{
	struct perf_group_key key = { .cpu = pmu->cpu, .pmu = pmu->pmu };
	struct perf_group *merge = NULL;

	perf_group_merge_add(&merge, perf_group_first(tree, &key));
	if (task) {
		key.cpu = -1;
		perf_group_merge_add(&merge, perf_group_first(tree, &key));
		return merge;
	}
	key.cgroup = pmu->cgroup;
	for (; key.cgroup; key.cgroup = perf_group_cgroup_parent(key.cgroup))
		perf_group_merge_add(&merge, perf_group_first(tree, &key));
	return merge;
}

static void refresh_run(struct rb_root *tree, const struct perf_group_key *key)
{
	struct perf_group_node *node, *next;

	for (node = perf_group_node_first(tree, key); node; node = next) {
		next = perf_group_node_next(node);
		perf_group_hw_refresh(node);
	}
}

/*
 * A waiting event's times follow from its context's clock, so nothing has to
 * visit it. But the reader of a mapped page extrapolates from the last update,
 * and would count the time for which that clock stood still.
 */
static void refresh_pages(const struct perf_group_pmu *pmu, struct perf_group_queue *queue)
{
	struct perf_group_key key = { .cpu = pmu->cpu, .pmu = pmu->pmu };
	struct rb_root *tree = &queue->store->mapped;

	if (RB_EMPTY_ROOT(tree))
		return;
	refresh_run(tree, &key);
	if (queue != pmu->cpu_queue) {
		key.cpu = -1;
		refresh_run(tree, &key);
		return;
	}
	key.cgroup = pmu->cgroup;
	for (; key.cgroup; key.cgroup = perf_group_cgroup_parent(key.cgroup))
		refresh_run(tree, &key);
}

static bool task_goes_first(const struct perf_group_pmu *pmu)
{
	return pmu->turn || (pmu->task_queue && !list_empty(&pmu->task_queue->pinned));
}

/* @merge is a new merge of the CPU's flexible groups, so it holds the first of each cgroup. */
static struct perf_group_choice *cgroup_choice(const struct perf_group_pmu *pmu,
					       struct perf_group *merge)
{
	struct perf_group_key key = { .cpu = pmu->cpu, .pmu = pmu->pmu, .cgroup = pmu->cgroup };
	struct perf_group *first;

	for (; key.cgroup; key.cgroup = perf_group_cgroup_parent(key.cgroup)) {
		first = perf_group_first(&pmu->cpu_queue->store->pinned, &key);
		if (first)
			return &first->choice;
		for (first = merge; first; first = first->next)
			if (first->node.key.cgroup == key.cgroup)
				return &first->choice;
	}
	return &pmu->cpu_queue->choice;
}

/*
 * What fits of the CPU's groups depends on who else is there. So that choice is
 * kept by a task that goes first, or else by the innermost cgroup with groups.
 */
static __always_inline struct perf_group_choice *
choice_of(const struct perf_group_pmu *pmu, struct perf_group_queue *queue,
	  struct perf_group *merge)
{
	if (queue != pmu->cpu_queue)
		return &queue->choice;
	return task_goes_first(pmu) ? &pmu->task_queue->cpu_choice : cgroup_choice(pmu, merge);
}

/* Would no later tick leave the flexible groups of @rank more room than they have now? */
static bool has_best_room(const struct perf_group_pmu *pmu, enum perf_group_rank rank)
{
	if (rank == PERF_RANK_FIRST_FLEXIBLE)
		return true;
	return pmu->turn ? list_empty(&pmu->task_queue->flexible) : !pmu->cpu_queue->waiting;
}

static u32 sign(u32 signature, u32 value)
{
	return (signature + value + 1) * 0x9e3779b1U;
}

/* The part of a signature that tells what @rank has to fit beside. */
static u32 sign_room(const struct perf_group_pmu *pmu, enum perf_group_rank rank)
{
	u32 signature = sign(2 * queue_of(pmu, rank)->version, has_best_room(pmu, rank));
	struct perf_group_queue *queue;
	struct perf_group *group;

	while (rank--) {
		queue = queue_of(pmu, rank);
		if (!queue)
			continue;
		list_for_each_entry(group, perf_group_chosen(queue, is_pinned(rank)), link)
			signature += group->kind;
	}
	return signature;
}

/* Empties a list of chosen groups, and takes those that run off the hardware. */
static __always_inline void drop(struct perf_group_pmu *pmu, struct list_head *chosen)
{
	struct perf_group *group, *next;

	list_for_each_entry_safe(group, next, chosen, link) {
		if (is_running(group))
			perf_group_hw_del(pmu, group);
		else
			list_del_init(&group->link);
	}
}

/* The stack has no gap when this is called, unless the driver does not mind gaps. */
static __always_inline bool add_batch(struct perf_group_pmu *pmu, struct perf_group *batch)
{
	struct list_head *stack = &pmu->unit->stack;
	int position = 0;

	if (!perf_group_hw_add(pmu, batch))
		return false;
	if (pmu->ordered && !list_empty(stack))
		position = list_last_entry(stack, struct perf_group, stack)->position + 1;
	for (; batch; batch = batch->next) {
		batch->position = position++;
		list_add_tail(&batch->stack, stack);
	}
	return true;
}

static bool add_one(struct perf_group_pmu *pmu, struct perf_group *group)
{
	group->next = NULL;
	return add_batch(pmu, group);
}

/**
 * perf_group_adopt - take note of a group that is running already
 * @unit: the PMU that it runs on
 * @queue: its queue
 * @group: an event that has just outlived its leader
 */
void perf_group_adopt(struct perf_group_unit *unit, struct perf_group_queue *queue,
		      struct perf_group *group)
{
	list_add_tail(&group->link, perf_group_chosen(queue, group->pinned));
	list_add_tail(&group->stack, &unit->stack);
	group->position = -1;
}

static __always_inline void want(struct plan *plan, struct list_head *chosen,
				 struct perf_group *group)
{
	list_move_tail(&group->link, chosen);
	if (!is_running(group)) {
		*plan->tail = group;
		plan->tail = &group->next;
	}
}

/* Returns false, and adds nothing to the batch, if @choice was made for other groups. */
static bool want_again(struct plan *plan, struct list_head *chosen, struct perf_group *merge,
		       const struct perf_group_choice *choice)
{
	u32 signature = sign_room(plan->pmu, plan->unknown);
	struct perf_group **tail = plan->tail, *group;

	for (u64 taken = choice->taken; taken && merge; taken >>= 1) {
		group = perf_group_merge_pop(&merge);
		signature = sign(signature, group->node.seq);
		if (taken & 1)
			want(plan, chosen, group);
	}
	if (signature == choice->signature)
		return true;
	plan->tail = tail;
	return false;
}

static bool is_expired(const struct perf_group_pmu *pmu, const struct perf_group_choice *choice)
{
	return choice->cpu != pmu->cpu || pmu->now - choice->checked_at >= pmu->tick;
}

/* Chooses for the first unknown rank without asking the driver. Returns whether it could. */
static bool recall(struct plan *plan, struct perf_group_queue *queue)
{
	struct perf_group_pmu *pmu = plan->pmu;
	bool pinned = is_pinned(plan->unknown), known = true;
	struct list_head *chosen = perf_group_chosen(queue, pinned);
	struct perf_group *merge = perf_group_merge(pmu, queue, pinned);
	struct perf_group_choice *choice = merge && !pinned ? choice_of(pmu, queue, merge) : NULL;
	bool left_out = choice && choice->left_out;
	bool expired = left_out && is_expired(pmu, choice);
	LIST_HEAD(unwanted);

	/* A misfit has to be retried on its own, before the others take the counters. */
	if (expired && choice->misfits) {
		plan->known_to_fit = choice->taken;
		return false;
	}
	list_splice_init(chosen, &unwanted);
	if (left_out)
		known = want_again(plan, chosen, merge, choice);
	else
		while (merge)
			want(plan, chosen, perf_group_merge_pop(&merge));
	drop(pmu, &unwanted);
	if (known && !pinned) {
		queue->left_out = left_out;
		queue->waiting = left_out && choice->waiting;
		plan->expired = expired ? choice : NULL;
	}
	return known;
}

static void recall_all(struct plan *plan)
{
	struct perf_group_queue *queue;

	/* An expired choice may yet grow, at the cost of the ranks after it. */
	for (; plan->unknown < PERF_RANKS && !plan->expired; plan->unknown++) {
		queue = queue_of(plan->pmu, plan->unknown);
		if (queue && !recall(plan, queue))
			break;
	}
	*plan->tail = NULL;
}

/* Takes off @lowest and the groups above it, and puts them at the front of the batch. */
static void lift(struct plan *plan, struct perf_group *lowest)
{
	struct perf_group *top;
	struct list_head *place;

	do {
		top = list_last_entry(&plan->pmu->unit->stack, struct perf_group, stack);
		place = top->link.prev;
		perf_group_hw_del(plan->pmu, top);
		if (top->node.key.off)
			continue;
		list_add(&top->link, place);
		top->next = plan->batch;
		plan->batch = top;
	} while (top != lowest);
}

static void close_gaps(struct plan *plan)
{
	struct perf_group *group;
	int position = 0;

	list_for_each_entry(group, &plan->pmu->unit->stack, stack) {
		if (group->position != position++) {
			lift(plan, group);
			return;
		}
	}
}

/*
 * Brings the hardware into line with the ranks that are known, and clears the
 * others. If the driver refuses, more ranks become unknown and this returns false.
 */
static bool put_back(struct plan *plan)
{
	struct perf_group_pmu *pmu = plan->pmu;
	struct perf_group_queue *queue;

	for (enum perf_group_rank rank = plan->unknown; rank < PERF_RANKS; rank++) {
		queue = queue_of(pmu, rank);
		if (queue)
			drop(pmu, perf_group_chosen(queue, is_pinned(rank)));
	}
	if (pmu->ordered && (plan->batch || plan->expired || plan->unknown < PERF_RANKS))
		close_gaps(plan);
	if (!plan->batch || add_batch(pmu, plan->batch))
		return true;

	for (; plan->batch; plan->batch = plan->batch->next)
		if (rank_of(pmu, plan->batch) < plan->unknown)
			plan->unknown = rank_of(pmu, plan->batch);
	plan->expired = NULL;
	plan->known_to_fit = 0;
	plan->refused = true;
	return false;
}

static void search_pinned(struct perf_group_pmu *pmu, struct perf_group_queue *queue)
{
	struct perf_group *merge = perf_group_merge(pmu, queue, true), *group;

	while (merge) {
		group = perf_group_merge_pop(&merge);
		if (add_one(pmu, group))
			list_add_tail(&group->link, &queue->pinned);
		else if (!group->node.key.off)
			perf_group_hw_reject(group);
	}
}

#define THOROUGH	(~0ULL)

/**
 * struct search - a search among the flexible groups of one rank
 * @found: The choice so far.
 * @best_room: A group that fails first will not fit at a later tick either.
 * @skip: How many of the known misfits to pass over.
 * @misfits: How many of them the search has met.
 * @retries: How many of them have failed again.
 * @failures: How many other groups have failed.
 */
struct search {
	struct perf_group_choice	found;
	bool				best_room;
	unsigned int			skip;
	unsigned int			misfits;
	unsigned int			retries;
	unsigned int			failures;
};

/*
 * Misfits never run, so they gather at the head of the order. However many there
 * are, they must not end the search. Each search retries the next few of them.
 */
static bool pass_over_misfit(struct search *search)
{
	unsigned int index = search->misfits++;

	if (index >= search->skip && search->retries < PERF_POLICY_MAX_FAILURES)
		return false;
	if (index >= search->skip && !search->found.next_misfit)
		search->found.next_misfit = index;
	search->found.misfits = true;
	return true;
}

/* @first: no other flexible group of this queue is running. */
static void note_failure(struct search *search, struct perf_group *group, bool first)
{
	if (first && group->misfit)
		search->retries++;
	else
		search->failures++;
	group->misfit = first && (group->misfit || search->best_room);
	if (group->misfit)
		search->found.misfits = true;
	else
		search->found.waiting = true;
}

/*
 * Offers the flexible groups of @rank to the driver, longest waiting first. Once a
 * group has had to wait, it offers only those that are @worth_trying. That has a bit
 * for each group, as a choice does, and is THOROUGH to try them all.
 */
static void search_flexible(struct plan *plan, enum perf_group_rank rank, u64 worth_trying)
{
	struct perf_group_pmu *pmu = plan->pmu;
	struct perf_group_queue *queue = queue_of(pmu, rank);
	struct perf_group *merge = perf_group_merge(pmu, queue, false), *group;
	struct perf_group_choice *choice, *found;
	struct search search;
	u32 signature;

	queue->left_out = false;
	queue->waiting = false;
	if (!merge)
		return;
	choice = choice_of(pmu, queue, merge);
	signature = sign_room(pmu, rank);
	search = (struct search) {
		.found = { .checked_at = pmu->now, .cpu = pmu->cpu, .signature = signature },
		.best_room = has_best_room(pmu, rank),
		.skip = choice->next_misfit,
	};
	found = &search.found;

	/* Past the last bit, the signature covers more than a recall does, and never matches. */
	for (u64 bit = 1; merge && search.failures < PERF_POLICY_MAX_FAILURES; bit <<= 1) {
		bool picky = found->waiting && worth_trying != THOROUGH;
		bool first = list_empty(&queue->flexible);

		if (picky && !(worth_trying & -bit))
			break;
		group = perf_group_merge_pop(&merge);
		signature = sign(signature, group->node.seq);
		if (picky && !(worth_trying & bit))
			continue;
		if (first && group->misfit && pass_over_misfit(&search))
			continue;
		if (is_running(group) || add_one(pmu, group)) {
			list_move_tail(&group->link, &queue->flexible);
			group->misfit = false;
			/* Let the group that spoilt the batch go first soon, to see if it can. */
			group->due |= plan->refused;
			found->taken |= bit;
			found->signature = signature;
		} else if (!group->node.key.off) {
			note_failure(&search, group, first);
		}
	}
	found->waiting |= !!merge;
	found->left_out = found->waiting || found->misfits;
	*choice = *found;
	queue->left_out = found->left_out;
	queue->waiting = found->waiting;
}

/* Returns the waiting group that is next to be tried. They take turns at this too. */
static struct perf_group *next_to_try(struct perf_group *merge, struct perf_group_choice *choice)
{
	struct perf_group *group, *first = NULL;
	int index = 0;

	while (merge && index < PERF_POLICY_MAX_FAILURES) {
		group = perf_group_merge_pop(&merge);
		if (is_running(group))
			continue;
		first = first ?: group;
		if (index++ == choice->next_waiting) {
			choice->next_waiting = index % PERF_POLICY_MAX_FAILURES;
			return group;
		}
	}
	choice->next_waiting = 1;
	return first;
}

/*
 * Room can appear without our seeing it, as when a sibling thread lets go of a
 * counter. A switch can afford one question about that, and searches if it has.
 */
static void top_up(struct plan *plan, enum perf_group_rank rank)
{
	struct perf_group_pmu *pmu = plan->pmu;
	struct perf_group_queue *queue = queue_of(pmu, rank);
	struct perf_group *group = next_to_try(perf_group_merge(pmu, queue, false), plan->expired);

	plan->expired->checked_at = pmu->now;
	plan->expired->cpu = pmu->cpu;
	if (group) {
		if (!add_one(pmu, group))
			return;
		list_add_tail(&group->link, &queue->flexible);
	}
	search_flexible(plan, rank, THOROUGH);
}

/* A switch can afford many failures only now and then. */
static u64 worth_trying_at_switch(struct plan *plan, enum perf_group_rank rank)
{
	struct perf_group_queue *queue = queue_of(plan->pmu, rank);

	if (!queue->searches)
		return rank == plan->unknown ? plan->known_to_fit : 0;
	queue->searches--;
	return THOROUGH;
}

static void search_all(struct plan *plan, bool at_switch)
{
	struct perf_group_queue *queue;

	for (enum perf_group_rank rank = plan->unknown; rank < PERF_RANKS; rank++) {
		queue = queue_of(plan->pmu, rank);
		if (!queue)
			continue;
		if (is_pinned(rank))
			search_pinned(plan->pmu, queue);
		else
			search_flexible(plan, rank,
					at_switch ? worth_trying_at_switch(plan, rank) : THOROUGH);
	}
}

/**
 * perf_group_choose - choose afresh which groups run
 * @pmu: the PMU, on which nothing has been added since it was last enabled
 * @from: the first rank to choose for; the groups of earlier ones go on running
 * @at_switch: reuse earlier choices where they still apply, and search little
 */
void perf_group_choose(struct perf_group_pmu *pmu, enum perf_group_rank from, bool at_switch)
{
	struct plan plan = { .pmu = pmu, .tail = &plan.batch, .unknown = from };
	struct perf_group_queue *cpu = pmu->cpu_queue, *task = pmu->task_queue;

	if (at_switch)
		recall_all(&plan);
	/* Each refusal makes an earlier rank unknown, and with all unknown there is no batch. */
	while (!put_back(&plan))
		;
	if (plan.expired)
		top_up(&plan, plan.unknown - 1);
	if (plan.unknown < PERF_RANKS)
		search_all(&plan, at_switch);

	if (task && task->left_out)
		refresh_pages(pmu, task);
	if (from == PERF_RANK_LAST_FLEXIBLE && !plan.refused)
		return;
	pmu->unit->displaced = cpu->left_out && task_goes_first(pmu);
	if (cpu->left_out)
		refresh_pages(pmu, cpu);
}
