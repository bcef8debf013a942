// The what-if form. It is built from the OpenAPI schema, and a model's text goes in only as text.

const byId = (id) => document.getElementById(id);
const written = (options) => new Intl.NumberFormat(undefined, options).format;
const percent = written({ style: "percent", minimumFractionDigits: 2 });
const signed = written({ signDisplay: "exceptZero", maximumFractionDigits: 1 });
const FIGURES = {
  pd: ["PD", percent],
  probability: ["Probability", percent],
  predicted: ["Predicted", String],
  score: ["Score", written({ maximumFractionDigits: 1 })],
  rating: ["Rating", String],
  decision: ["Decision", String],
  rate: ["Rate", percent],
  limit: ["Limit", written({ maximumFractionDigits: 0 })],
};

const inputs = new Map();
let latest = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function call(path, options) {
  try {
    const headers = { "Content-Type": "application/json", "X-API-Key": byId("key").value };
    const response = await fetch(path, { ...options, headers });
    return { status: response.status, ...(await response.json()) };
  } catch {
    return { status: 0, detail: "The service does not answer: start it again.", fields: [] };
  }
}

function controlFor(schema) {
  if (schema.type.includes("boolean")) {
    const choices = schema.examples.map((category) => new Option(category, category));
    return element("select", {}, ...choices, new Option("(blank)", ""));
  }
  const type = schema.format === "date" ? "date" : "number";
  return element("input", { type, step: "any", value: schema.examples[0] });
}

function valueOf(control) {
  if (control.value === "") return null;
  return control.type === "number" ? control.valueAsNumber : control.value;
}

function showProblem(detail, fields = []) {
  byId("problem").textContent = detail;
  byId("problem").hidden = !detail;
  byId("result").hidden = true;
  for (const [name, { control }] of inputs) control.ariaInvalid = fields.includes(name);
}

function bar(name, points, largest) {
  const filled = element("span", { className: points < 0 ? "lost" : "gained" });
  filled.style.width = `${(50 * Math.abs(points)) / largest}%`;
  return [
    element("span", {}, inputs.get(name).label),
    element("span", { className: "track" }, filled),
    element("span", { className: "amount" }, signed(points)),
  ];
}

function showResult(result) {
  showProblem("");
  const figures = Object.entries(FIGURES).filter(([key]) => result[key] != null);
  byId("figures").replaceChildren(
    ...figures.map(([key, [label, write]]) =>
      element("div", {}, element("dt", {}, label), element("dd", { id: key }, write(result[key]))),
    ),
  );
  byId("note").textContent = result.note;
  byId("note").hidden = !result.note;
  byId("reasons").replaceChildren(...result.reasons.map((reason) => element("li", {}, reason)));
  const points = Object.entries(result.points).sort((one, other) => one[1] - other[1]);
  const largest = Math.max(20, ...points.map(([, amount]) => Math.abs(amount)));
  byId("points").replaceChildren(...points.flatMap(([name, amount]) => bar(name, amount, largest)));
  byId("result").hidden = false;
}

async function score() {
  const turn = ++latest;
  // A browser gives a half-typed number as empty, which would score as a blank.
  const mistyped = [...inputs].find(([, { control }]) => control.validity.badInput);
  if (mistyped) {
    const [name, { label, control }] = mistyped;
    return showProblem(`${label} is not a ${control.type}: mend it.`, [name]);
  }
  const values = [...inputs].map(([name, { control }]) => [name, valueOf(control)]);
  const body = JSON.stringify(Object.fromEntries(values));
  const answer = await call("score?explain=true", { method: "POST", body });
  if (turn !== latest) return;
  if (answer.status !== 200) return showProblem(answer.detail, answer.fields);
  if (answer.model.id !== byId("identity").dataset.id) return location.reload();
  showResult(answer.result);
}

async function open() {
  const { status, detail, info, components } = await call("openapi.json");
  byId("unlock").hidden = status !== 401;
  if (status !== 200) return showProblem(status === 401 && !byId("key").value ? "" : detail);
  if (inputs.size) return;
  document.title = byId("name").textContent = info.title;
  byId("identity").textContent = `Model ${info.version}`;
  byId("identity").dataset.id = info.version;
  byId("facts").textContent = info.description.replaceAll(/^- /gm, "");
  const { properties, required } = components.schemas.Applicant;
  for (const name of required) {
    const schema = properties[name];
    const control = Object.assign(controlFor(schema), { id: `input-${inputs.size}` });
    const label = element("label", { htmlFor: control.id }, schema.title);
    const hint = element("small", {}, schema.description ?? "");
    byId("applicant").append(element("div", {}, element("span", {}, label, hint), control));
    inputs.set(name, { label: schema.title, control });
  }
  byId("applicant").hidden = byId("about").hidden = false;
  await score();
}

for (const [form, action] of [["applicant", score], ["unlock", open]]) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
for (const change of ["input", "focusout"]) byId("applicant").addEventListener(change, score);
await open();
