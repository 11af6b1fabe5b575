// A link to the same page in the other book.
(() => {
  const isChinese = document.documentElement.lang === 'zh';
  const root = new URL(path_to_root || './', location.href).href;
  const link = document.createElement('a');
  link.className = 'other-language';
  link.textContent = isChinese ? 'English' : '中文';
  link.href = `${root}../${isChinese ? 'en' : 'zh'}/${location.href.slice(root.length).replace(/[?#].*/, '') || 'index.html'}`;
  document.querySelector('.right-buttons').prepend(link);
})();
