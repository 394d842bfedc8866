(async () => {
  const PAGE = 15, MOST_NAMED = 8;
  const box = document.getElementById("candidates");
  const packed = Uint8Array.from(atob(box.querySelector("script").textContent), c => c.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { proteins, terms, pairs, sources } = await new Response(unpacked).json();
  const field = Object.fromEntries([...box.querySelectorAll("[name]")].map(input => [input.name, input]));
  const inNetwork = protein => protein < proteins.description.length;

  const where = (column, test) => [...column.keys()].filter(row => test(column[row], row));
  const lower = column => column.map(text => text.toLowerCase());
  const hasWords = query => text => query.split(/\s+/).every(word => text.includes(word));
  const summed = steps => { let sum = 0; return steps.map(step => sum += step); };
  const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  // Names come from data, so they only ever become text nodes.
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const link = (input, text, value = text) =>
    Object.assign(make("button", "", text), { onclick() { input.value = value; show(); } });
  const proteinLink = protein => link(field.protein, proteins.symbol[protein]);
  const termLink = term => link(field.term, terms.name[term]);
  const joined = items => items.flatMap((item, i) => i ? ["; ", item] : [item]);

  const symbols = lower(proteins.symbol), accessions = lower(proteins.accession);
  const aliases = lower(proteins.aliases).map(names => `|${names}|`), descriptions = lower(proteins.description);
  const ids = lower(terms.id), names = lower(terms.name);

  // Whole names win, and an accession must be whole: p53 is TP53, and not P53634.
  function findProteins(typed, say) {
    const query = typed.toLowerCase();
    let found = where(symbols, symbol => symbol === query);
    if (found.length > 1 && proteins.symbol.includes(typed)) found = where(proteins.symbol, s => s === typed);
    if (found.length) return found;
    found = where(accessions, accession => accession === query);
    if (!found.length) found = where(aliases, known => known.includes(`|${query}|`));
    if (found.length) {
      say(`“${typed}” ${found.length > 1 ? "may mean" : "is another name of"} `, ...joined(found.map(proteinLink)), ".");
      return found;
    }
    const begun = where(symbols, (symbol, protein) => inNetwork(protein) && symbol.startsWith(query));
    found = [...new Set([...begun, ...where(descriptions, hasWords(query))])];
    if (!found.length) say(`No ${box.dataset.node} in this study is called “${typed}”.`);
    else say(`None is called just “${typed}”. Like it: `, ...some(found, proteinLink));
    return found;
  }

  function findTerms(typed, say) {
    const query = typed.toLowerCase();
    let found = where(names, (name, term) => name === query || ids[term] === query);
    if (!found.length) found = where(names, hasWords(query)).sort((a, b) => names[a].length - names[b].length);
    const predicted = found.filter(term => terms.predicted[term]);
    if (!found.length) say(`No ${box.dataset.term} in this study matches “${typed}”.`);
    else if (!predicted.length) say("Not predicted, as too few or all have it: ", ...some(found, termLink));
    else if (predicted.length > 1) say(`${count(predicted.length, "predicted term")} like it: `, ...some(predicted, termLink));
    else {
      const [size, aupr, chance] = terms.predicted[predicted[0]];
      say(termLink(predicted[0]), ` is known for ${count(size, box.dataset.node)}. Its cross-validated AUPR is ${aupr}, where chance has ${chance}.`);
    }
    return found;
  }

  function some(items, toLink) {
    const rest = items.slice(MOST_NAMED);
    const more = make("button", "", `and ${rest.length.toLocaleString("en")} more`);
    more.onclick = () => more.replaceWith(...joined(rest.map(toLink)));
    return [...joined([...items.slice(0, MOST_NAMED).map(toLink), ...rest.length ? [more] : []]), "."];
  }

  function withAncestors(start) {
    const found = new Set(start);
    for (const term of found) summed(terms.parents[term]).forEach(parent => found.add(parent));
    return found;
  }

  // Says what is already known of one protein, and returns whether that settles the search.
  function describe(protein, wanted, say) {
    const symbol = proteins.symbol[protein];
    if (!inNetwork(protein)) {
      say(`${symbol} is not in the network, so nothing was predicted for it. Give its sequence to `, make("code", "", "nonet annotate"), ".");
      return true;
    }
    if (!proteins.accession[protein]) {
      say(`${symbol} could not be matched to one protein, so what is known of it is unclear.`);
      return false;
    }
    const [trusted, weak, negated] = ["trusted", "weak", "negated"].map(kind => summed(proteins[kind][protein]));
    const how = "curated" in box.dataset ? ", by experiment" : "";
    if (!wanted) {
      if (trusted.length) say(`Already known of ${symbol}${how}: `, ...some(trusted, termLink));
      else say(`Nothing is known of ${symbol} yet${how}.`);
      return false;
    }
    const proven = withAncestors(trusted), listed = withAncestors(weak);
    const kinds = {
      [`Already known of ${symbol}${how}`]: term => proven.has(term),
      [`Already listed for ${symbol}, without an experiment`]: term => listed.has(term) && !proven.has(term),
      [`Ruled out for ${symbol}`]: term => negated.some(denied => withAncestors([term]).has(denied)),
    };
    let settled = false;
    for (const [words, test] of Object.entries(kinds)) {
      const found = wanted.filter(test);
      if (found.length) say(`${words}, and so no candidate: `, ...some(found, termLink));
      settled ||= found.length > 0;
    }
    return settled;
  }

  // The paralogues that share a row's prediction, and have no row of their own.
  const folded = pair => pairs.folded[pair] ? pairs.folded[pair].split(", ") : [];

  function row(pair) {
    const [protein, term, score] = [pairs.protein[pair], pairs.term[pair], pairs.percent[pair] / 100];
    const papers = proteins.papers[protein], source = sources[pairs.source[pair]];
    const about = [proteins.description[protein], papers >= 0 && count(papers, "paper")].filter(Boolean);
    const facts = [`rank ${pairs.rank[pair].toLocaleString("en")} for this term`];
    if (terms.id[term] !== terms.name[term]) facts.unshift(terms.id[term]);
    const tags = [proteins.understudied[protein] && "understudied", pairs.paralogue[pair] && "paralogue"];
    const [ofProtein, ofPair] = tags.map(tag => tag ? make("span", "tag", tag) : "");
    const why = [source && `Mainly by ${source}`, pairs.because[pair] && `like ${pairs.because[pair]}`];
    return make("li", "pair",
      make("span", "value", Object.assign(make("meter", ""), { value: score }), ` ${score.toFixed(2)}`),
      make("span", "protein", make("b", "", proteinLink(protein)), " ", ofProtein, " ", make("small", "", about.join(" · "))),
      make("span", "function", termLink(term), " ", make("small", "", facts.join(" · "))),
      make("span", "why", why.filter(Boolean).join(": "), " ", ofPair, " ",
        pairs.folded[pair] ? make("small", "", `Also for its paralogue${folded(pair).length > 1 ? "s" : ""} `, ...some(folded(pair), symbol => symbol)) : ""));
  }

  function skipped(first, last) {
    const ranks = first === last ? `Rank ${first} is` : `Ranks ${first} to ${last} are`;
    return make("li", "skipped", `${ranks} not shown: folded into a related row, filtered out, or not among the best.`);
  }

  function show(most = PAGE) {
    const status = box.querySelector("[role=status]");
    status.replaceChildren();
    const say = (...parts) => status.append(make("p", "", ...parts));
    const [who, what] = [[field.protein, findProteins], [field.term, findTerms]]
      .map(([input, find]) => input.value.trim() ? find(input.value.trim(), say) : null);
    const [understudied, noParalogues] = [field.understudied.checked, field.paralogue.checked];
    const [whoFits, whatFits] = [who, what].map(found => found && new Set(found));
    const sought = new Set(who?.map(protein => proteins.symbol[protein]));
    const matching = where(pairs.term, (term, pair) =>
      (!who || whoFits.has(pairs.protein[pair]) || folded(pair).some(symbol => sought.has(symbol))) && (!what || whatFits.has(term)));
    const found = matching.filter(pair =>
      (!field.aspect.value || terms.aspect[pairs.term[pair]] === field.aspect.value) &&
      (!understudied || proteins.understudied[pairs.protein[pair]]) && !(noParalogues && pairs.paralogue[pair]));

    const answered = who?.length === 0 || (what && !what.some(term => terms.predicted[term]));
    const settled = who?.length === 1 && describe(who[0], what, say);
    if (found.length < matching.length && (who || what)) say(`The filters hide ${count(matching.length - found.length, "candidate")}.`);
    if (!matching.length && !answered && !settled) {
      const command = who?.length === 1 && what?.length === 1
        && `nonet explain RESULTS ${proteins.symbol[who[0]]} "${terms.id[what[0]]}"`;
      if (command) say("This pair is not annotated, nor among the best candidates. For its score, run ", make("code", "", command), ".");
      else if (!pairs.term.length) say("There are no candidates: nothing that is still open scores above chance.");
      else say("This page holds only the best candidates, and none of them matches.");
    }

    const ranking = !who && what?.filter(term => terms.predicted[term]).length === 1;
    if (ranking) found.sort((a, b) => pairs.rank[a] - pairs.rank[b]);
    const items = found.slice(0, most).flatMap((pair, place) => {
      const expected = place ? pairs.rank[found[place - 1]] + 1 : 1;
      return ranking && pairs.rank[pair] > expected ? [skipped(expected, pairs.rank[pair] - 1), row(pair)] : [row(pair)];
    });
    box.querySelector("ol").replaceChildren(...items);
    Object.assign(box.querySelector(".more"), {
      hidden: found.length <= most,
      textContent: `Show more of the ${count(found.length, "candidate")}`,
      onclick: () => show(4 * most),
    });
    for (const record of box.querySelectorAll("[data-record]")) {
      record.hidden = Boolean(who || what) || record.dataset.record !== `${+understudied}${+noParalogues}`;
    }
  }

  field.understudied.parentElement.hidden = !proteins.understudied.includes(1);
  field.paralogue.parentElement.hidden = !pairs.paralogue.includes(1);
  box.addEventListener("input", () => show());
  show();
  box.ariaBusy = "false";
})();
