// The API's messages in protobuf's JSON form, derived from the generated types. Nothing here exists at run time.
import type * as api from "@cuebus/protocol/api";

type Exports = typeof api;
type Enums = Extract<Exports[keyof Exports], { UNRECOGNIZED: -1 }>;
/** The generated enums are bare numbers, so an enum is known only by its values. */
type NamesOf<Values, Enum = Enums> = Enum extends unknown
  ? [Values, Enum[keyof Enum]] extends [Enum[keyof Enum], Values]
    ? Exclude<keyof Enum, "UNRECOGNIZED">
    : never
  : never;

/** JSON carries these as strings. */
type Int64Field = "tokens" | `${string}Tokens` | `tokens${"Before" | "After"}` | "sizeBytes";

type Oneof = { $case: string; value: unknown };

type JsonValue<Value> = unknown extends Value
  ? unknown
  : [Value] extends [Date | api.Duration | Uint8Array | string]
    ? string
    : [Value] extends [number | boolean]
      ? [Value] extends [boolean]
        ? boolean
        : number extends Value
          ? number
          : NamesOf<Value>
      : [Value] extends [(infer Item)[]]
        ? JsonValue<Item>[]
        : string extends keyof Value
          ? Value
          : Json<Value>;

/** Every field is optional, because defaults are left out. A oneof's case is a field like any other. */
export type Json<Message> = {
  [Field in keyof Message as NonNullable<Message[Field]> extends Oneof ? never : Field]?: [
    Field,
    NonNullable<Message[Field]>,
  ] extends [Int64Field, number]
    ? string
    : JsonValue<NonNullable<Message[Field]>>;
} & { [Case in Extract<Message[keyof Message], Oneof> as Case["$case"]]?: JsonValue<Case["value"]> };

export interface Services {
  TaskService: typeof api.TaskServiceService;
  AgentService: typeof api.AgentServiceService;
  EnvironmentService: typeof api.EnvironmentServiceService;
  TenantService: typeof api.TenantServiceService;
  MemoryService: typeof api.MemoryServiceService;
  RegistryService: typeof api.RegistryServiceService;
  KnowledgeService: typeof api.KnowledgeServiceService;
  SkillService: typeof api.SkillServiceService;
  UsageService: typeof api.UsageServiceService;
  CapService: typeof api.CapServiceService;
  WebhookService: typeof api.WebhookServiceService;
  CredentialService: typeof api.CredentialServiceService;
}

export type RequestOf<Method> = Method extends { requestDeserialize(bytes: never): infer M } ? Json<M> : never;
export type ResponseOf<Method> = Method extends { responseDeserialize(bytes: never): infer M } ? Json<M> : never;

export type Api = Json<api.Api>;
export type ApiCredential = Json<api.ApiCredential>;
export type CapBalance = Json<api.CapBalance>;
export type Ceiling = Json<api.Ceiling>;
export type CreateTaskRequest = Json<api.CreateTaskRequest>;
export type Delta = Json<api.Delta>;
export type ExplainPage = Json<api.ExplainTaskResponse>;
export type FileInfo = Json<api.FileInfo>;
export type InputRequest = Json<api.InputRequest>;
export type Key = Json<api.Key>;
export type KnowledgeDocument = Json<api.Document>;
export type KeyRight = JsonValue<api.KeyRight>;
export type Limits = Json<api.Limits>;
export type Memory = Json<api.Memory>;
export type Message = Json<api.Message>;
export type OpenInputRequest = Json<api.OpenInputRequest>;
export type Passage = Json<api.Passage>;
export type Plan = Json<api.Plan>;
export type Prompt = Json<api.GetPromptResponse>;
export type PromptMessage = Json<api.PromptMessage>;
export type RegisterApiRequest = Json<api.RegisterApiRequest>;
export type SpendCap = Json<api.SpendCap>;
export type Task = Json<api.Task>;
export type TaskEvent = Json<api.Event>;
export type TaskState = JsonValue<api.TaskState>;
export type ToolCall = Json<api.ToolCall>;
export type ToolResult = Json<api.ToolCallFinished>;
export type Usage = Json<api.Usage>;
export type UserApi = Json<api.UserApi>;
export type UserCredential = Json<api.UserCredential>;
export type UsageQuery = Json<api.ReadUsageRequest>;
export type UsageRow = Json<api.UsageRow>;
export type WatchItem = Json<api.WatchTaskResponse>;
export type Webhook = Json<api.Webhook>;
