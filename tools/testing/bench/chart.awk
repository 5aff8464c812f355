# SPDX-License-Identifier: GPL-2.0
# Draws the results as an SVG bar chart, for the whole commands that have a peer.

function text(x, y, attributes, words) {
	body = body sprintf("<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, attributes, words)
}

function bar(y, contender, cost,    width, weight) {
	width = cost / largest * span
	weight = contender == "module" ? " font-weight=\"bold\"" : ""
	text(left - 8, y + 12, " text-anchor=\"end\"" weight, label[contender])
	body = body sprintf("<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"15\" fill=\"%s\"/>\n",
			    left, y, width, colour[contender])
	text(left + width + 6, y + 12, weight, cost)
}

BEGIN {
	left = 330; span = 330; width = 720
	contenders = split("module default libbpf user", order)
	label["module"] = "synthctl, module"; colour["module"] = "#0b6bcb"
	label["default"] = "synthctl, built in"; colour["default"] = "#0b6bcb"
	label["libbpf"] = "libbpf-tools"; colour["libbpf"] = "#aab2bb"
	label["user"] = "synthctl, no module"; colour["user"] = "#9cc7f2"
}

{ cost[$1, $2] = $3 }
$1 == "libbpf" && ("user", $2) in cost { job[++jobs] = $2 }

END {
	for (j = 1; j <= jobs; j++)
		for (c = 1; c <= contenders; c++)
			if ((order[c], job[j]) in cost && cost[order[c], job[j]] > largest)
				largest = cost[order[c], job[j]]
	text(16, 26, " font-size=\"15\" font-weight=\"bold\"",
	     "Instructions added per event by a whole command, under QEMU (fewer is better)")
	y = 44
	for (j = 1; j <= jobs; j++) {
		name = job[j]
		if (sub(/-bystander/, " -p", name))
			text(16, y + 30, "", "in another process")
		text(16, y + 12, " font-weight=\"bold\"", "latency " name)
		for (c = 1; c <= contenders; c++) {
			if (!((order[c], job[j]) in cost))
				continue
			bar(y, order[c], cost[order[c], job[j]])
			y += 18
		}
		y += 12
	}
	print "<!-- SPDX-License-Identifier: GPL-2.0 -->"
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, y
	print " font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">"
	print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
	print body "</svg>"
}
