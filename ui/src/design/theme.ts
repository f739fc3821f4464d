import { storedCell } from "@/cell";

export const theme = storedCell<"system" | "light" | "dark">("theme", "system");

const apply = () => (document.documentElement.dataset.theme = theme.get());
theme.watch(apply);
apply();
