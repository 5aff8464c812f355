// SPDX-License-Identifier: GPL-2.0
/* The page's flame graph. It grows downwards, so that the box which was clicked stays in place. */
#include "format/html.h"
#include "result/human.h"
#include "util/util.h"
#include "view/flame.h"

static const char *class_of(const char *frame, size_t length)
{
	switch (*frame) {
	case FRAME_STATE:
		return html_state_class(frame + 1, length);
	case FRAME_USER:
		return "user";
	case FRAME_KERNEL:
		return "kernel";
	case FRAME_WAKER:
		return "waker";
	default:
		return "key";
	}
}

static void put_box(FILE *out, const struct flame_box *box, unsigned int unit)
{
	size_t length = strcspn(box->frame + 1, "\n");

	html_begin_box(out, class_of(box->frame, length), box->start, box->weight, box->depth + 1,
		       unit);
	html_put_element(out, "\">", html_shortened(box->frame + 1, length), "</button>\n");
}

void html_put_flame(FILE *out, const struct view *view)
{
	unsigned int unit = frames_unit(view);
	struct flame flame;

	if (!flame_build(&flame, view))
		return;
	fputs("<figure class=\"flame zoom\"><figcaption>Flame graph (a click zooms)\n"
	      "<input type=\"search\" placeholder=\"Find\" aria-label=\"Find a frame\">\n"
	      "<output></output></figcaption>\n<div class=\"plot\">\n", out);
	html_begin_box(out, "key", 0, flame.total, 0, unit);
	fputs("\">all</button>\n", out);
	for (size_t i = 0; i < flame.nr_boxes; i++)
		put_box(out, &flame.boxes[i], unit);
	fputs("</div><p class=\"detail\"></p>\n", out);
	if (flame.cut)
		html_put_element(out, "<p class=\"warning\">Boxes of up to ",
				 human_number(num_uint(flame.cut), unit),
				 " may be left out. They count in the boxes above them.</p>\n");
	fputs("</figure>\n", out);
	flame_clear(&flame);
}
