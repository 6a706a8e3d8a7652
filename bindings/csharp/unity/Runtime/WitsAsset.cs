// A .wits file as one of Unity's assets.
using System;
using UnityEngine;

namespace Wits
{
    /// <summary>What a .wits file in the project becomes. Drag it to a field of this type.</summary>
    public sealed class WitsAsset : ScriptableObject
    {
        [SerializeField] string path = "";
        [SerializeField, HideInInspector] byte[] bytes = Array.Empty<byte>();

        public static WitsAsset Create(Source source)
        {
            WitsAsset asset = CreateInstance<WitsAsset>();
            asset.path = source.Name;
            asset.bytes = source.Bytes;
            return asset;
        }

        /// <summary>For WitsProgram.Compile.</summary>
        public Source ToSource() => new Source(path, bytes);
    }
}
