import { Empty } from "../ui/controls";

export function Waiting({ hasFailed }: { hasFailed: boolean }) {
  return <Empty>{hasFailed ? "This graph could not be laid out. Text shows the same code." : "Laying out…"}</Empty>;
}
