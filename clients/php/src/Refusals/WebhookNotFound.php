<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Refusals;

use Sekali\Refusal;

/** 404 `webhook_not_found` */
final class WebhookNotFound extends Refusal
{
}
