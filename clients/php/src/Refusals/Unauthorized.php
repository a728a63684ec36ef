<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Refusals;

use Sekali\Refusal;

/** 401 `unauthorized` */
final class Unauthorized extends Refusal
{
}
