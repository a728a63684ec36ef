<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Refusals;

use Sekali\Refusal;

/** 409 `not_applicable` */
final class NotApplicable extends Refusal
{
}
