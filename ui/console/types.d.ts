// The parts of the API's answers that the console reads, and the JSON features that TypeScript lacks.

interface JSON {
  rawJSON(text: string): { rawJSON: string };
}

/** A number past 2^53 arrives as its digits. */
type Total = number | { rawJSON: string };
type Child = Node | string | number | false | null | undefined;
type Params = Record<string, string | null | undefined>;
type Page<Row> = { data: Row[]; next_cursor: string | null };
type View = (params: URLSearchParams) => Promise<Child[]>;
type Money = { currency: string; amount: number };
type Noted = { reference: string | null; metadata: object | null };

type Currency = { code: string; decimals: number; default: boolean };
type TrialBalance = { currency: string; total: Total; accounts: { account: string; balance: Total }[] };

interface Wallet {
  user_id: string;
  currency: string;
  balance: number;
  available: number;
  held: number;
  promotional: number;
  debt: number;
  frozen: boolean;
  overdraft_limit: number;
  max_balance: number | null;
  version: number;
  created_at: string;
}

interface Movement extends Money, Noted {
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
}

interface Hold extends Money, Noted {
  hold_id: string;
  expires_at: string;
}

interface Order extends Money, Noted {
  order_id: string;
  transaction_id: string;
  user_id: string;
  cart_id: string | null;
  refunded: number;
  items: { product_id: string; quantity: number; price: number; restocked: number }[];
  created_at: string;
}

interface Product {
  id: string;
  name: string;
  currency: string;
  price: number;
  stock: number;
  active: boolean;
  version: number;
}

interface Job {
  job_id: string;
  status: string;
  user_id: string;
  product_id: string;
  quantity: number;
  transaction_id: string | null;
  error: { code: string; detail: string } | null;
  created_at: string;
}

interface GatewayNotification {
  notification_id: string;
  gateway: string;
  type: string;
  transaction_id: string | null;
  status: string;
  reason: string | null;
  detail: string | null;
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
  updated_at: string;
}

interface Anomaly {
  type: string;
  timestamp: string;
  data: { key_id: string; address: string | null };
}
