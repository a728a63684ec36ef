use crate::{
    engine::Problem,
    http::{
        call::{Call, PageQuery},
        policy::{
            Access::{Key, KeyOrUser},
            Idempotency::{Optional, Required},
        },
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{
        Product, ProductId, Refusal, StockReceipt, TimeRange,
        operations::{AdjustStock, CreateProduct, EditProduct, Offered, Precondition},
    },
    store::{
        Page,
        Scope::{Read, Till, Write},
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(get_product, __path_get_product, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["product_not_found"]),
        route!(edit_product, __path_edit_product, Key(Write)).keyed(Optional).refuses(&[
            "product_not_found",
            "version_mismatch",
            "if_match_required",
            "wallet_not_found",
            "wallet_closed",
        ]),
        route!(list_products, __path_list_products, KeyOrUser(Read)).also(&[Till]),
        route!(create_product, __path_create_product, Key(Write)).keyed(Optional).refuses(&[
            "product_exists",
            "wallet_not_found",
            "wallet_closed",
        ]),
        route!(adjust_stock, __path_adjust_stock, Key(Write))
            .keyed(Required)
            .refuses(AdjustStock::REFUSALS),
    ]
}

/// Add a product
#[utoipa::path(post, path = "/products", tag = "products", request_body = CreateProduct,
    responses((status = 201, description = "Created", body = Product, headers(("ETag" = String)))))]
async fn create_product(mut call: Call) -> Reply {
    let product: CreateProduct = call.body().await?;
    call.execute(product).await.map(reply::versioned)
}

/// List products
#[utoipa::path(get, path = "/products", tag = "products", params(TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<Product>)))]
async fn list_products(call: Call) -> Reply {
    let (range, paging) = (call.query()?, call.paging()?);
    reply::json(&call.read(move |db| db.products(range, paging)).await?)
}

/// Read a product
#[utoipa::path(get, path = "/products/{id}", tag = "products", params(("id" = String, Path, example = "sneakers")),
    responses((status = 200, description = "The product", body = Product, headers(("ETag" = String)))))]
async fn get_product(call: Call) -> Reply {
    let id: ProductId = call.path()?;
    let product = call
        .read(move |db| Ok(db.product(&id)?.ok_or(Refusal::ProductNotFound { product_id: id })))
        .await??;
    Ok(reply::tagged(reply::json(&product)?, product.version))
}

/// Edit a product, unless someone else has since you read it
#[utoipa::path(patch, path = "/products/{id}", tag = "products", request_body = EditProduct,
    params(
        ("id" = String, Path, example = "sneakers"),
        ("If-Match" = String, Header, description = "The `ETag` of your last read.", example = "\"1\""),
    ),
    responses(
        (status = 200, description = "Edited", body = Product, headers(("ETag" = String))),
    ))]
async fn edit_product(mut call: Call) -> Reply {
    let id: ProductId = call.path()?;
    let edit: EditProduct = call.body_with(Some(("product_id", id.as_str()))).await?;
    let if_version = match call.precondition()? {
        Precondition::Version(version) => Some(version),
        Precondition::Exists => None,
        Precondition::None | Precondition::Absent => {
            let detail = "Read the product, and send its ETag as If-Match.";
            return Err(Problem::new(428, "if_match_required", detail));
        }
    };
    call.execute(EditProduct { if_version, ..edit }).await.map(reply::versioned)
}

/// Add units to stock, or remove some
#[utoipa::path(post, path = "/products/{id}/stock", tag = "products", request_body = AdjustStock,
    params(("id" = String, Path, example = "sneakers")),
    responses((status = 200, description = "Adjusted", body = StockReceipt)))]
async fn adjust_stock(call: Call) -> Reply {
    let id: ProductId = call.path()?;
    call.perform::<AdjustStock>(Some(("product_id", id.as_str()))).await
}
