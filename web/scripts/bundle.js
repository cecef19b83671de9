// Trunk's post-build hook: bundles the TypeScript and CSS with the wasm that Trunk staged, gives every asset a
// content hash, and writes the service worker.

import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { split } from "./split.js";

const web = fileURLToPath(new URL("..", import.meta.url));
const site = path.resolve(process.env.TRUNK_STAGING_DIR);
const programs = ["playground", "layout", "root_signature"];
/** The code that HLSL never needs, by the names of its functions. It is fetched after the page's first result. */
const LATER_MODULES = [
  "dxlens_(ir|bitcode|dxil|lower|validate)",
  "dxlens_container::(interface|parts::(psv|rdat|rdef|source_info)|yaml::(assemble|input|parts))",
  "saphyr_parser",
];
const LATER_CODE = new RegExp(`^<?(${LATER_MODULES.join("|")})::`);
const REST = "playground_rest";

if (!existsSync(path.join(web, "node_modules"))) execSync("npm ci", { cwd: web, stdio: "inherit" });
const esbuild = await import("esbuild");

const common = { absWorkingDir: web, bundle: true, minify: true, target: "es2022", logLevel: "warning" };
const inSite = (file) => path.relative(site, path.resolve(web, file)).replaceAll(path.sep, "/");

/** Resolves `wasm:NAME` to what Trunk staged, and `styles:NAME` to a style sheet as a string. */
const generated = {
  name: "generated",
  setup(build) {
    build.onResolve({ filter: /^wasm:/ }, (module) => ({ path: path.join(site, module.path.slice("wasm:".length)) }));
    build.onResolve({ filter: /^styles:/ }, (module) => ({ path: module.path.slice("styles:".length), namespace: "styles" }));
    build.onLoad({ filter: /./, namespace: "styles" }, async (module) => {
      const sheet = await esbuild.build({ ...common, entryPoints: [`styles/${module.path}`], loader: { ".svg": "dataurl" }, write: false });
      return { contents: sheet.outputFiles[0].text, loader: "text" };
    });
  },
};

/** A debug build stays whole, with its functions' names. */
function splitPlayground() {
  const whole = path.join(site, "playground_bg.wasm");
  const bytes = readFileSync(whole);
  const isRelease = process.env.TRUNK_PROFILE === "release";
  // A crate's name is followed by its hash in brackets.
  const isLater = (name) => LATER_CODE.test(name.replace(/\[[0-9a-f]+\]/, ""));
  const { first, rest } = isRelease ? split(bytes, isLater) : { first: bytes, rest: "" };
  writeFileSync(whole, first);
  writeFileSync(path.join(site, `${REST}.wasm`), rest);
}

async function bundleScripts() {
  const { metafile } = await esbuild.build({
    ...common,
    entryPoints: ["ts/page.ts", "ts/widgets.ts"],
    format: "esm",
    splitting: true,
    outdir: site,
    chunkNames: "assets/[name]-[hash]",
    assetNames: "assets/[name]-[hash]",
    loader: { ".wasm": "file" },
    // CodeMirror makes a segmenter as it loads, which takes 25 ms, for commands that the editor does not bind.
    define: { "Intl.Segmenter": "undefined" },
    plugins: [generated],
    metafile: true,
  });
  const staged = [`${REST}.wasm`, ...programs.flatMap((name) => [`${name}.js`, `${name}_bg.wasm`])];
  staged.forEach((name) => rmSync(path.join(site, name)));
  return metafile.outputs;
}

/** Names all that the page needs in its head, so that the browser fetches it in one round. */
function preload(outputs) {
  const needed = new Set(Object.keys(outputs).filter((file) => inSite(file) === "page.js"));
  for (const file of needed) outputs[file].imports.forEach((imported) => needed.add(imported.path));
  const links = [...needed].map(inSite).filter((file) => !file.includes(REST)).map((file) =>
    file.endsWith(".wasm")
      ? `<link rel="preload" href="${file}" as="fetch" crossorigin>`
      : `<link rel="modulepreload" href="${file}">`,
  );
  const page = path.join(site, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace(/<link data-trunk[^>]*>/g, "").replace("</head>", `${links.join("\n")}\n</head>`));
  return [...needed].map(inSite);
}

async function bundleServiceWorker(needed) {
  const files = [...new Set([...needed, "./", "icon.svg"])];
  const version = createHash("sha256").update(readdirSync(path.join(site, "assets")).join()).digest("hex").slice(0, 16);
  await esbuild.build({
    ...common,
    entryPoints: ["ts/service-worker.ts"],
    outdir: site,
    define: { PAGE_FILES: JSON.stringify(files), SITE_VERSION: JSON.stringify(version) },
  });
}

splitPlayground();
await bundleServiceWorker(preload(await bundleScripts()));
