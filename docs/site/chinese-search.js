// mdBook's index splits text at spaces and keeps only Latin words. It does store each section's text, so a query with
// Chinese in it is answered by looking through that.
(() => {
  const teaserLetters = 40;
  const searchIndex = elasticlunr.Index.prototype.search;

  elasticlunr.Index.prototype.search = function (query, options) {
    if (!/\p{Script=Han}/u.test(query)) return searchIndex.call(this, query, options);
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const count = (text, word) => text.toLowerCase().split(word).length - 1;
    const results = [];
    for (const [ref, doc] of Object.entries(this.documentStore.docs)) {
      const scores = words.map(word => 10 * count(doc.breadcrumbs, word) + count(doc.body, word));
      if (scores.includes(0)) continue;
      // The teaser's code, too, finds words by the spaces around them.
      const start = Math.max(doc.body.toLowerCase().indexOf(words[0]) - teaserLetters, 0);
      const body = doc.body.slice(start, start + 3 * teaserLetters).replaceAll(words[0], ` ${words[0]} `);
      results.push({ref, doc: {...doc, body}, score: scores.reduce((a, b) => a + b)});
    }
    return results.sort((a, b) => b.score - a.score);
  };
})();
