// SPDX-License-Identifier: GPL-2.0
// Put in front of a page by html.sh. Clicks the headings that the address's
// fragment names, and logs what the page then has.
"use strict";

const say = (...words) => console.log(`page: ${words.join(" ")} :page`);
const count = selector => document.querySelectorAll(selector).length;

addEventListener("error", event => say("error", event.message), true);
addEventListener("securitypolicyviolation", event => say("blocked", event.blockedURI));
addEventListener("load", () => {
	for (const title of location.hash.slice(1).split(",")) {
		[...document.querySelectorAll("th button")].find(b => b.textContent === title).click();
		say(title, [...document.querySelector("tbody").rows]
			.map(row => row.cells[0].textContent.trim()).join("|"));
	}
	say("scripts", count("script"), "images", count("img"), "bars", count(".distribution rect"));
	say("heat", [...document.querySelectorAll(".heat rect")]
		.reduce((sum, box) => sum + Number(box.textContent.split(": ")[1]), 0));
});
