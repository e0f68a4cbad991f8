// Each request embeds for a moment, and answers with this page until all is done.
addEventListener("load", () => setTimeout(() => document.getElementById("next-step").submit(), 100));
