/** The form in templates/upload.html: a preview of the table, the columns' roles and types, and the options. */

import { delegateClick, queryAll, queryRequired } from "../page/dom";
import type { Result } from "../runtime/result";
import {
  COLUMN_TYPE_FIELDS,
  type FieldGroups,
  type FormValues,
  getColumnNames,
  toStringList,
} from "./form_values";

/** These locate the table in its file, so a change to one of them requires a new preview. */
const LOCATION_FIELDS = ["sheet", "header_row"];

export interface FormCallbacks {
  /** A role or an option has changed. */
  onEdit(): void;
  /** The sheet or the header row has changed. `location` has no `header_row` if it must be detected again. */
  onLocationChange(location: FormValues): void;
  /** Estimate was pressed, and every field is valid. */
  onSubmit(): void;
}

function createControlCheckbox(columnName: string): HTMLElement {
  const label = Object.assign(document.createElement("label"), { className: "switch" });
  label.append(
    Object.assign(document.createElement("input"), { type: "checkbox", name: "controls", value: columnName }),
    Object.assign(document.createElement("span"), { textContent: columnName }),
  );
  return label;
}

export class ConfigForm {
  private columnNames: string[] = [];

  constructor(
    private readonly form: HTMLFormElement,
    callbacks: FormCallbacks,
  ) {
    form.addEventListener("change", ({ target }) => {
      const { name, validity } = target as HTMLInputElement;
      this.disableIneligibleControls();
      if (LOCATION_FIELDS.includes(name) && validity.valid) {
        const { sheet, header_row } = this.getValues();
        callbacks.onLocationChange(name === "sheet" ? { sheet } : { sheet, header_row });
      } else callbacks.onEdit();
    });
    delegateClick(form, ".add-treatment", () => this.addTreatmentMenu().focus());
    // A sandboxed frame fires no submit event, but the button still gets its click, from Enter too.
    queryRequired(form, ".primary").addEventListener("click", (event) => {
      event.preventDefault();
      if (form.querySelector("details :invalid")) this.expandOptions();
      if (form.reportValidity()) callbacks.onSubmit();
    });
  }

  /**
   * Rebuilds the form for a table, and shows it.
   *
   * @param preview Python's description of the table: its columns, its file's sheets, and its first rows as HTML.
   * @param values The initial values. Names of columns that the table lacks are ignored.
   */
  showTable(fileName: string, preview: Result, values: FormValues): void {
    const { form } = this;
    this.columnNames = getColumnNames(preview);
    queryRequired(form, ".more-treatments").replaceChildren();
    form.reset();
    queryRequired(form, ".file-name").textContent = fileName;
    // The fragment comes from our own renderer, which escapes all text.
    queryRequired(form, ".table-preview").innerHTML = preview.fragments.preview;
    const sheet = this.populateSheetMenu(preview);
    for (const menu of queryAll<HTMLSelectElement>(form, "[data-columns]")) this.populateColumnMenu(menu);
    queryRequired(form, ".checkbox-list").replaceChildren(...this.columnNames.map(createControlCheckbox));
    this.setValues({ ...values, sheet, header_row: preview.readouts.header_row.value });
    form.hidden = false;
  }

  hide(): void {
    this.form.hidden = true;
  }

  getValues(): FormValues {
    const formData = new FormData(this.form);
    const numericFields = this.listFieldNames("[type=number]");
    const values: FormValues = {};
    for (const [name, value] of formData)
      if (value) values[name] = numericFields.includes(name) ? Number(value) : String(value);
    const typeMenus = this.getColumnTypeMenus();
    for (const columnType of COLUMN_TYPE_FIELDS)
      values[columnType] = typeMenus
        .filter((menu) => menu.value === columnType)
        .map((menu) => menu.dataset.column ?? "");
    for (const name of ["treatment", "controls"])
      values[name] = formData.getAll(name).filter(Boolean).map(String);
    return values;
  }

  /** Classifies the fields by their markup, so that an option added in Python needs no change here. */
  getFieldGroups(): FieldGroups {
    const columnFields = [...this.listFieldNames("[data-columns]"), "controls", ...COLUMN_TYPE_FIELDS];
    const options = this.listFieldNames("[name]").filter(
      (name) => !columnFields.includes(name) && !LOCATION_FIELDS.includes(name),
    );
    const freeTextInputs = this.listFieldNames("input:not([type=number], [type=checkbox])");
    return {
      columnFields,
      fixedFields: options.filter((name) => !freeTextInputs.includes(name)),
      textFields: options.filter((name) => freeTextInputs.includes(name)),
    };
  }

  /** Opens the section "More options". */
  expandOptions(): void {
    queryRequired<HTMLDetailsElement>(this.form, "details").open = true;
  }

  /** Whether any field under "More options" differs from its default. */
  hasNonDefaultOptions(): boolean {
    const fields = queryAll<HTMLInputElement>(this.form, "details [name]");
    return fields.some(({ value, defaultValue = "" }) => value !== defaultValue);
  }

  /** Returns the label of the field `name`, without its explanation. */
  getFieldLabel(name: string): string {
    if (COLUMN_TYPE_FIELDS.includes(name)) return "a column’s kind";
    if (name === "controls") return "Controls";
    const label = queryRequired(this.form, `[name=${name}]`).parentElement?.firstChild?.textContent ?? "";
    return label.split(/[:,]/)[0].trim();
  }

  private listFieldNames(selector: string): string[] {
    return [...new Set(queryAll<HTMLInputElement>(this.form, selector).map(({ name }) => name))];
  }

  /** Returns the menus in the preview, one under each column's name. */
  private getColumnTypeMenus(): HTMLSelectElement[] {
    return queryAll(this.form, "[data-column]");
  }

  private setValues(values: FormValues): void {
    const getExistingColumns = (name: string) =>
      toStringList(values[name]).filter((column) => this.columnNames.includes(column));
    for (const field of queryAll<HTMLInputElement>(this.form, "[name]")) {
      const isColumnMenu = "columns" in field.dataset;
      const [value] = isColumnMenu ? getExistingColumns(field.name) : toStringList(values[field.name]);
      if (field.type === "checkbox") field.checked = getExistingColumns(field.name).includes(field.value);
      else if (value !== undefined) field.value = value;
    }
    for (const column of getExistingColumns("treatment").slice(1)) this.addTreatmentMenu().value = column;
    for (const menu of this.getColumnTypeMenus()) {
      const column = menu.dataset.column ?? "";
      menu.value = COLUMN_TYPE_FIELDS.find((type) => getExistingColumns(type).includes(column)) ?? "";
      // The detected type has no option of its own but the first, so its name selects nothing.
      menu.selectedIndex = Math.max(menu.selectedIndex, 0);
    }
    this.disableIneligibleControls();
  }

  /** Lists the file's sheets, and returns the title of the one that `preview` describes. */
  private populateSheetMenu(preview: Result): string {
    const menu = queryRequired<HTMLSelectElement>(this.form, "[name=sheet]");
    const { title: titles, chosen: isSelected } = preview.tables.sheets;
    menu.replaceChildren(
      ...titles
        .map(String)
        .map((title, index) => new Option(title, title, false, Boolean(isSelected[index]))),
    );
    (menu.parentElement as HTMLElement).hidden = titles.length < 2;
    return menu.value;
  }

  private populateColumnMenu(menu: HTMLSelectElement): void {
    const placeholder = new Option(menu.required ? "Choose a column" : "None", "");
    menu.replaceChildren(placeholder, ...this.columnNames.map((name) => new Option(name, name)));
  }

  private addTreatmentMenu(): HTMLSelectElement {
    const template = queryRequired<HTMLTemplateElement>(this.form, "template");
    const field = template.content.cloneNode(true) as ParentNode;
    const menu = queryRequired<HTMLSelectElement>(field, "select");
    this.populateColumnMenu(menu);
    queryRequired(this.form, ".more-treatments").append(field);
    return menu;
  }

  /** Disables the checkboxes of the outcome and the treatments, since those columns cannot also be controls. */
  private disableIneligibleControls(): void {
    const { outcome, treatment } = this.getValues();
    const ineligibleColumns = [...toStringList(outcome), ...toStringList(treatment)];
    for (const checkbox of queryAll<HTMLInputElement>(this.form, "[name=controls]"))
      checkbox.disabled = ineligibleColumns.includes(checkbox.value);
  }
}
