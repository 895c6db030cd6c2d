import type { VNode } from 'preact';

export function Brand(): VNode {
  return (
    <h1 class="brand">
      <img src="page/icon.svg" alt="" />
      Bimyard
    </h1>
  );
}
