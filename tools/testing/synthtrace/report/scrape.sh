#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Prometheus scrapes our file through the node exporter, both on loopback ports
# of their own choice, and its histogram_quantile() is compared with our percentiles.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/synthtrace/report/lib.sh
. ./lib.sh

bin=$("$here/prometheus-path") || exit
servers=()
stop_helpers() { kill "${servers[@]}" && wait; }

# address LOG: where the server that writes LOG listens.
address() { grep -m 1 -oP 'Listening on.* address=\K127\.0\.0\.1:[1-9][0-9]*' "$1"; }
query() { "$bin/promtool" query instant -o json "http://$server" "$1"; }
is() { [[ $(query "$1" 2>/dev/null | jq -r '.[0].value[1]') == "$2" ]]; }

mkdir textfiles
rig measure 20 --format prometheus -o textfiles/latency.prom
awkward_names | show --format prometheus -o textfiles/names.prom -
rig measure 20 --json | show --format prometheus - >saved.prom
check 'a saved run gives the same file' cmp saved.prom textfiles/latency.prom

"$bin/prometheus-node-exporter" --web.listen-address=127.0.0.1:0 --collector.disable-defaults \
	--collector.textfile --collector.textfile.directory=textfiles >exporter.log 2>&1 &
servers+=($!)
exporter=$(eventually address exporter.log) || { cat exporter.log && exit 1; }
echo "scrape_configs: [{job_name: node, scrape_interval: 1s, static_configs: [{targets: ['$exporter']}]}]" \
	>config.yml
"$bin/prometheus" --web.listen-address=127.0.0.1:0 --config.file=config.yml \
	--storage.tsdb.path=data >server.log 2>&1 &
servers+=($!)
server=$(eventually address server.log) || { cat server.log && exit 1; }

check 'every event arrives' eventually is 'sum(synthctl_latency_seconds_count)' 20000
check 'the exporter finds no fault' is node_textfile_scrape_error 0
check 'every awkward name is a series' is 'count(synthctl_events_total)' 11
check 'and keeps its quote and backslash' is 'synthctl_events_total{comm="a\"b\\"}' 97

# agree PERCENTILE KEY: for each value of KEY, both lie in the same power of two.
agree() {
	query "histogram_quantile(0.$1, sum by (le, $2) (synthctl_latency_seconds_bucket))" >theirs.json
	rig diff --json --by "$2" run.json run.json | jq -r --slurpfile theirs theirs.json "
		.rows[] | (.key.$2 | tostring) as \$key | .values[\"p$1.after\"] as \$ours |
		(\$theirs[0][] | select(.metric.$2 == \$key).value[1] | tonumber * 1e9 | round) as \$other |
		\"\(\$key) \(\$ours) \(\$other) \((\$ours | log2 | ceil) == (\$other | log2 | ceil))\"" |
		tee verdicts
	test "$(grep -c ' true$' verdicts)" = "$3"
	figure "p$1 by $2, Prometheus over ours: $(awk '{ printf "%.2f ", $3 / $2 }' verdicts)"
}
rig measure 20 --json >run.json
for percentile in 50 99; do
	check "p$percentile of each task agrees to within a bucket" agree $percentile pid 4
	check "p$percentile over tasks of one name does too" agree $percentile comm 3
done
finish
