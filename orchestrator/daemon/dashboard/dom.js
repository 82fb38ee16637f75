// Building the page. Strings only ever become text nodes, so users' text cannot become markup.

export function element(tag, { style, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties)
  Object.assign(node.style, style)
  node.append(...children.flat().filter((child) => child || child === 0))
  return node
}

export const span = (className, ...children) => element('span', { className }, ...children)

export const title = (text, ...extras) => element('h2', {}, span('grow', text), ...extras)

export const paragraph = (className, ...children) => element('p', { className }, ...children)

export const empty = (text) => paragraph('empty', text)

export const button = (text, onclick) => element('button', { className: 'button', onclick }, text)

export const swatch = (background) => element('i', { className: 'swatch', style: { background } })

export function bar(share, background) {
  const width = `${100 * Math.max(0, Math.min(1, share))}%`
  return span('bar', element('i', { style: { width, background } }))
}

/** Lay out the page, with a link to the other, and give each panel a section named after it. */
export function mountPanels(state, link, places) {
  const name = element('h1', {}, element('img', { src: 'icon.svg', alt: '' }), 'biomefleet', link)
  document.body.append(
    element('aside', { id: 'left' }, name),
    element('header', { id: 'top' }),
    element('main', { id: 'middle' }),
    element('aside', { id: 'right' }),
  )
  // Text that does not fit is shown whole to whoever points at it.
  addEventListener('pointerover', ({ target }) => {
    if (target.matches('.grow, .name') && target.scrollWidth > target.clientWidth) {
      target.title = target.textContent
    }
  })
  for (const [place, panels] of Object.entries(places)) {
    for (const [id, mount] of Object.entries(panels)) {
      const root = element('section', { id })
      document.getElementById(place).append(root)
      mount(root, state)
    }
  }
}

/** Nodes that are as they were stay in place, so they keep their focus, hover and selection. */
export function fill(parent, ...children) {
  const fresh = children.flat().filter(Boolean)
  for (const [index, child] of fresh.entries()) {
    const old = parent.childNodes[index]
    if (old) patch(old, child)
    else parent.append(child)
  }
  while (parent.childNodes.length > fresh.length) parent.lastChild.remove()
}

/** A button outlives changes to its content, or a click that spans one would be lost. */
function patch(old, fresh) {
  if (old.nodeName === 'BUTTON' && old.cloneNode().isEqualNode(fresh.cloneNode())) {
    old.onclick = fresh.onclick
    fill(old, [...fresh.childNodes])
  } else if (!old.isEqualNode(fresh)) old.replaceWith(fresh)
}
