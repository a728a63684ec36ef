// The parts of the API's answers that the console reads, and the JSON features that TypeScript lacks.

interface JSON {
  rawJSON(text: string): { rawJSON: string };
}

/** A number past 2^53 arrives as its digits. */
type Total = number | { rawJSON: string };
type Child = Node | string | number | false | null | undefined;
type Params = Record<string, string | string[] | null | undefined>;
type Values = Record<string, string>;
type Tone = 'good' | 'info' | 'warn' | 'bad';
type Choice = [value: string, label: string];
type Action = import('./dialog.js').Action;
type Filter = import('./list.js').Filter;
type Column<Row> = import('./list.js').Column<Row>;
type Page<Row> = { data: Row[]; next_cursor: string | null };
type View = (params: URLSearchParams) => Promise<Child[]>;
type Money = { currency: string; amount: number };
type Noted = { reference: string | null; metadata: object | null };
type Authored = { key_id: string | null; actor: string | null };

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Which fields there are depends on the code.
type Coded = { code: string; [field: string]: any };
/** Why something was refused. */
type Cause = Coded & { detail: string };
type Problem = Cause & { status: number };

type Identity = { key_id: string; scope: string; user_id: string | null; timezone: string };
type Audit = { status: string; finished_at: string | null; faults: string[] };
type Currency = { code: string; decimals: number; default: boolean };
type TrialBalance = { currency: string; total: Total; accounts: { account: string; balance: Total }[] };

type PeriodLimit = { direction: string; period: string; amount: number };
type Allowance = PeriodLimit & { remaining: number; resets_at: string; tier: string | null };
type Tier = { name: string; currency: string; max_balance: number | null; limits: PeriodLimit[]; version: number };

interface Controls {
  frozen: boolean;
  blocked: boolean;
  closed: boolean;
  overdraft_limit: number;
  max_balance: number | null;
  low_balance: number | null;
  limits: PeriodLimit[];
  tier: string | null;
  commission_bps: number;
}

type WalletChange = Controls & Authored & { at: string };

interface Wallet extends Controls {
  user_id: string;
  currency: string;
  balance: number;
  available: number;
  held: number;
  promotional: number;
  debt: number;
  version: number;
  created_at: string;
}

interface Movement extends Money, Noted, Authored {
  transaction_id: string;
  type: string;
  processed_at: string;
}

interface Entry extends Movement {
  balance_after: number;
  counterparty_user_id: string | null;
}

interface Transaction extends Movement {
  from_account: string;
  from_user_id: string | null;
  to_account: string;
  to_user_id: string | null;
  promotional_amount: number;
  original_transaction_id: string | null;
  order_id: string | null;
  idempotency_key: string | null;
  source: string | null;
  payment_id: string | null;
  commission: number | null;
  shares?: Share[];
}

type Share = { user_id: string; amount: number };
type TransactionDetail = Transaction & { refunded: number };
type Receipt = Money & { user_id: string; new_balance: number };

interface Sale extends Money {
  transaction_id: string;
  payer_user_id: string;
  refunded: number | null;
  reference: string | null;
  processed_at: string;
}

interface Hold extends Money, Noted {
  hold_id: string;
  user_id: string;
  status: string;
  transaction_id: string | null;
  expires_at: string;
}

type OrderLine = { product_id: string; seller_id: string | null; quantity: number; price: number; restocked: number };

interface Order extends Money, Noted {
  order_id: string;
  transaction_id: string;
  user_id: string;
  cart_id: string | null;
  refunded: number;
  items: OrderLine[];
  created_at: string;
}

interface Product {
  id: string;
  name: string;
  currency: string;
  price: number;
  stock: number;
  active: boolean;
  seller_id: string | null;
  version: number;
}

interface Job {
  job_id: string;
  status: string;
  user_id: string;
  product_id: string;
  quantity: number;
  transaction_id: string | null;
  error: Cause | null;
  created_at: string;
}

interface Intent extends Money, Noted {
  intent_id: string;
  user_id: string;
  status: string;
  fee: number | null;
  applied_amount: number | null;
  reversed: number;
  gateway: string | null;
  payment_id: string | null;
  transaction_id: string | null;
  created_at: string;
}

interface GatewayNotification {
  notification_id: string;
  gateway: string;
  type: string;
  transaction_id: string | null;
  status: string;
  reason: string | null;
  user_id?: string | null;
  intent?: Intent | null;
  intent_id: string | null;
  payment_id: string | null;
  amount: number | null;
  currency: string | null;
  received_at: string;
}

interface Webhook {
  webhook_id: string;
  url: string;
  enabled: boolean;
  events: string[] | null;
  paused_until: string | null;
  failing_since: string | null;
  version: number;
}

interface Delivery {
  delivery_id: string;
  webhook_id: string;
  event_id: string;
  event_type: string;
  status: string;
  attempts: number;
  last_status_code: number | null;
  last_error: string | null;
  next_attempt_at: string | null;
  event_at: string;
}

interface Anomaly {
  type: string;
  timestamp: string;
  data: Authored & { address: string | null };
}

interface ApiKey {
  key_id: string;
  name: string | null;
  scope: string;
  user_id: string | null;
  daily_limit: Record<string, number> | null;
  expires_at: string | null;
  revoked_at: string | null;
  last_used_at: string | null;
}

type Tally = { count: number; amount: Total };
type Activity = { opening: Total; closing: Total; types: Record<string, Tally> };

/** Only a report of all wallets has the optional fields. */
interface ReportRow extends Activity {
  from: string;
  currency: string;
  accounts?: { revenue: Activity };
  liabilities?: { cash: Total; promotional: Total; overdrawn: Total };
  funding_by_source?: Record<string, Tally>;
  other_sources?: Tally;
}

interface Difference {
  difference_id: string | null;
  gateway: string;
  kind: string;
  item: string;
  line: number | null;
  intent_id: string | null;
  payment_id: string | null;
  transaction_id: string | null;
  notification_id: string | null;
  currency: string;
  file_currency: string | null;
  file_amount: number | null;
  ledger_amount: number | null;
  detail: string;
  status: string;
  settled_as: string | null;
  note: string | null;
}

interface Run {
  reconciliation_id: string | null;
  gateway: string;
  name: string | null;
  key_id: string;
  ran_at: string;
  from: string | null;
  to: string | null;
  rows: number;
  matched: number;
  matched_refunds: number;
  skipped: number;
  undecided: number;
  open: number;
  fees: Record<string, number>;
  differences?: Difference[];
}

type ImportTotals = Record<string, { rows: number; amount: Total; decimals: number }>;
type NewWallets = { count: number; examples: { line: number; user_id: string; currency: string; resembles: string | null }[] };
type BadRow = Coded & { line: number; reason: string };
type ImportDoubt =
  | { kind: 'unknown_column'; name: string }
  | { kind: 'unnamed_column'; number: number }
  | { kind: 'unit'; currency: string; decimals: number }
  | ({ kind: 'new_wallets' } & NewWallets);

interface ImportPlan {
  plan_id: string | null;
  new: ImportTotals;
  already_imported: number;
  new_wallets: NewWallets;
  bad_row_count: number;
  bad_rows: BadRow[];
  doubts: ImportDoubt[];
}
