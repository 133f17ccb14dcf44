/** How people are shown an agent, such as "executor 2-3". A sub-agent's number is its id, which `explain --agent` takes. */
export const agentLabel = ({ id, role, parentId }: { id: string; role: string; parentId: string }): string =>
  parentId ? `${role} ${id}` : role;
