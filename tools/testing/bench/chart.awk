# SPDX-License-Identifier: GPL-2.0
# Draws the results as an SVG bar chart, for the jobs that bpftrace also ran.

function text(x, y, attributes, words) {
	body = body sprintf("<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, attributes, words)
}

function bar(y, contender, cost,    width, weight) {
	width = cost / largest * span
	weight = contender == "default" ? " font-weight=\"bold\"" : ""
	text(left - 8, y + 12, " text-anchor=\"end\"" weight, label[contender])
	body = body sprintf("<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"15\" fill=\"%s\"/>\n",
			    left, y, width, contender == "default" ? "#0b6bcb" : "#aab2bb")
	text(left + width + 6, y + 12, weight, cost)
}

BEGIN {
	left = 220; span = 440; width = 720
	contenders = split("default libbpf bpftrace stock", order)
	label["default"] = "synthtrace"; label["libbpf"] = "libbpf-tools"
	label["bpftrace"] = "bpftrace"; label["stock"] = "stock hist"
}

{ cost[$1, $2] = $3 }
$1 == "bpftrace" { job[++jobs] = $2 }

END {
	for (j = 1; j <= jobs; j++)
		for (c = 1; c <= contenders; c++)
			if ((order[c], job[j]) in cost && cost[order[c], job[j]] > largest)
				largest = cost[order[c], job[j]]
	text(16, 26, " font-size=\"15\" font-weight=\"bold\"",
	     "Instructions added per event or pair, under QEMU (fewer is better)")
	y = 44
	for (j = 1; j <= jobs; j++) {
		name = job[j]
		gsub(/-/, " ", name)
		text(16, y + 12, " font-weight=\"bold\"", name)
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
