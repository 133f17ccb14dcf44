import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { rpc } from "./api/http.ts";
import { signIn } from "./api/session.ts";
import { Button } from "./ui/button.tsx";
import { Field, Form, type Values } from "./ui/form.tsx";
import { useAction } from "./ui/hooks.ts";
import { Problem } from "./ui/parts.tsx";
import { useTitle } from "./ui/title.ts";

export function SignInPage({ notice }: { notice: string | undefined }): VNode {
  const action = useAction();
  const input = useRef<HTMLInputElement>(null);
  useTitle("Sign in");
  useEffect(() => input.current?.focus(), []);

  async function submit(values: Values): Promise<void> {
    await rpc("TenantService", "getTenant", {}, { key: values("key") });
    signIn(values("key"), values("remember") !== "");
  }

  return (
    <main class="sign-in">
      <Form action={action} onSubmit={submit} class="card stack">
        <h1 class="brand">
          <img src="console/icon.svg" alt="" />
          cuebus
        </h1>
        <Field label="API key">
          <input ref={input} name="key" type="password" autocomplete="current-password" required />
        </Field>
        <label class="check">
          <input type="checkbox" name="remember" /> Stay signed in on this browser
        </label>
        <Button kind="primary">Sign in</Button>
        <p class="muted">
          Use the service's <code>CUEBUS_API_KEY</code>, the file <code>api-key</code> in <code>CUEBUS_HOME</code>, or a
          key from <code>cuebus keys</code>.
        </p>
        {!action.error && <Problem error={notice} />}
      </Form>
    </main>
  );
}
