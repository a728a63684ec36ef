<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Refusals;

use Sekali\Refusal;

/** 404 `delivery_not_found` */
final class DeliveryNotFound extends Refusal
{
}
