// The peers count as untyped, so that checking this folder does not need them installed.
declare module "@babylonjs/*";
declare module "playcanvas";
declare module "pngjs";
declare module "three/*";
declare module "webgpu";
