# SPDX-License-Identifier: GPL-2.0
# Turns the output of "show --json" back into the kernel's text, but for white space.
# A number to be printed in hexadecimal is left as <NUMBER>.

def shown($how): (.show // []) | index($how);

def key($columns):
	. as $key | "{" + ([$columns[] | .name as $name | $key[$name] as $value |
		($name | sub("#[0-9]+$|\\.(log2|hex|buckets=[0-9]+)$"; "")) +
		if $value | type == "array" then
			(if $name == "common_stacktrace" then ":" else ".stacktrace" end) + ($value | join(""))
		elif shown("hex") then ":<\($value)>"
		elif shown("log2") then ":~2^\($value)"
		elif shown("sym") then ":[<\($value)>]\($key[$name + ".sym"])"
		elif shown("sym-offset") then ":[<\($value)>]\($key[$name + ".sym-offset"])"
		elif shown("execname") then ":\($key[$name + ".execname"])[\($value)]"
		elif shown("syscall") then ":\($key[$name + ".syscall"])[\($value)]"
		elif $key[$name + ".high"] then ":~\($value)-\($key[$name + ".high"])"
		else ":\($value)" end] | join(",")) + "}";

def value($values):
	$values[.name] as $value | (.name | sub("#[0-9]+$"; "")) as $name |
	if $name | endswith(".percent") then
		($value * 100 | round) as $n |
		"\($name | rtrimstr(".percent"))(%):\($n / 100 | floor).\("\($n % 100 + 100)"[1:])"
	elif $name | endswith(".graph") then "\($name | rtrimstr(".graph")):\("#" * $value // "")"
	elif shown("hex") then "\($name):<\($value)>"
	else "\($name):\($value)" end;

def tracked:
	"\({onmax: "max", onchange: "changed"}[.handler]):\(.value)" +
	(.saved | to_entries | map("\(.key):\(.value)") | join(""));

.histograms[] | .columns as $columns |
	"#triggerinfo:\(.trigger)[\(if .paused then "paused" else "active" end)]",
	(.rows[] | .values as $values | (.key | key($columns.keys)) +
		(if has("count") then "hitcount:\(.count)" else "" end) +
		([$columns.values[] | value($values)] | join("")) +
		([.tracked[]? | tracked] | join(""))),
	(.snapshots[]? | "triggeringvalue{\(.handler)($\(.variable))}:\(.value)" +
		"triggeredbyeventwithkey:" + (.key | key($columns.keys))),
	"Totals:Hits:\(.hits)Entries:\(.entries)Dropped:\(.dropped)"
